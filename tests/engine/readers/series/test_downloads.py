"""Made-up readings in the shape of utilities' downloads and loggers' exports."""

import numpy as np
import pandas as pd
import pytest

TIMES = pd.date_range("2024-07-15", periods=48, freq="h")
USE = (1.25 + np.arange(48) * 7 % 5).tolist()
HOUR = pd.Timedelta("1h")
FAHRENHEIT = [32 + 1.8 * use for use in USE]


def rows(line, values=USE, start=0, stop=48):
    """`t` is an hour's start, `e` its end, `l` its last minute and `v` its value."""
    pairs = list(enumerate(zip(TIMES, values, strict=True)))[start:stop]
    return "".join(
        "\n" + line.format(t=t, e=t + HOUR, l=t + HOUR * 59 / 60, v=v, w=1000 * v, n=n + 1)
        for n, (t, v) in pairs
    )


def by_day(line):
    days = ((TIMES[at], ",".join(map(str, USE[at : at + 24]))) for at in (0, 24))
    return "".join("\n" + line.format(t=day, v=values) for day, values in days)


def each_day(head, *lines):
    return "".join(
        head.format(t=TIMES[at]) + "".join(rows(line, start=at, stop=at + 24) for line in lines)
        for at in (0, 24)
    )


ENOVA_HOURS = [*(f"{h} am" for h in range(1, 12)), "12 pm", *(f"{h} pm" for h in range(1, 13))]
SHAPES = {
    "PECO": (
        "USAGE",
        'Name,A B\nAddress,"1 A ST, TOWN PA 19000"\nAccount Number,1000000001\nService,Service 1\n'
        "\nTYPE,DATE,START TIME,END TIME,USAGE (kWh),NOTES"
        + rows("Electric usage,{t:%Y-%m-%d},{t:%H:%M},{l:%H:%M},{v}"),
    ),
    "PG&E with solar": (
        "IMPORT",
        "TYPE,DATE,START TIME,END TIME,IMPORT (kWh),EXPORT (kWh),COST,NOTES"
        + rows("Electric usage,{t:%m/%d/%Y},{t:%H:%M},{l:%H:%M},{v},0,$0.03,"),
    ),
    "BC Hydro": (
        "Inflow",
        "Account Holder,Account Number,Meter Number,Interval Start Date/Time,Time of Day Period,"
        "Inflow (kWh),Outflow (kWh),Net Consumption (kWh),Demand (kW),Power Factor (%),"
        "Estimated Usage,Service Address,City"
        + rows("A B,'000012,'77,{t:%Y-%m-%d %H:%M},Off-peak,{v},0,{v},N/A,N/A,,1 A St,Town"),
    ),
    "SDG&E": (
        "Consumption",
        "Name,A B\nAccount Number,0000000000\nTitle,CSV Export Electric Meter(s)\n"
        "Resource,Electric\nMeter Number,00000001\nInterval UOM,Minute(s)\n"
        "Reading Start,7/15/2024 00:00\nReading End,7/16/2024 23:00\nTotal Duration,2 Days\n"
        "Total Usage,155\nUOM,kWh\nMeter Number,Date,Start Time,Duration,Consumption,Generation,Net"
        + rows('"00000001","{t:%m/%d/%Y}","{t:%I:%M %p}","60","{v}","","{v}"'),
    ),
    "SCE, a block for each day": (
        "Usage",
        'Energy Usage Information\n"For location: 1 A ST"\n\nMeter Reading Information\n'
        '"Type of readings: Electricity"\n\nDetailed Usage\n'
        + each_day(
            '\n\n"Data for period starting: {t}  for 24 hours"\nEnergy consumption time period,'
            "Usage(Real energy in kilowatt-hours),Reading quality",
            '"{t} to {e}","{v}",""',
        ),
    ),
    "Smart Meter Texas": (
        "Consumption",
        "ESIID,USAGE_DATE,REVISION_DATE,USAGE_START_TIME,USAGE_END_TIME,USAGE_KWH,"
        "ESTIMATED_ACTUAL,CONSUMPTION_SURPLUSGENERATION"
        + each_day(
            "",
            "'1234,{t:%m/%d/%Y},07/18/2024 07:40:29, {t:%H:%M}, {e:%H:%M},{v},A,Consumption",
            "'1234,{t:%m/%d/%Y},07/18/2024 07:40:29, {t:%H:%M}, {e:%H:%M},0.5,A,Surplus Generation",
        ),
    ),
    "Salt River Project": (
        "kWh",
        "Usage Date,Hour,kWh,Cost" + rows("{t:%m/%d/%Y},{t:%I:%M %p},{v},$0.17") + "\ntotal",
    ),
    "Enova Power": (
        "kWh",
        "Reading Date,"
        + "".join(f"{hour} kWh Usage," for hour in ENOVA_HOURS)
        + "[touInquiry_download_Total_Tier_1_Consumption]"
        + by_day("{t:%Y-%m-%d},{v},77"),
    ),
    "Hydro-Québec": (
        "kWh",
        "Contrat;Date et heure;kWh;Code de consommation;Température moyenne (°C);"
        "Code de température" + rows("0300 1;{t};{v};R;21;R").replace(".", ","),
    ),
    "Emporia": (
        "Mains_A",
        "Time Bucket (America/New_York),Panel-Mains_A (kWhs),Panel-Mains_C (kWhs)"
        + rows("{t:%m/%d/%Y %H:%M:%S},{v},No CT"),
    ),
    "Enphase": (
        "Consumed",
        "Date/Time,Energy Produced (Wh),Energy Consumed (Wh),Exported to Grid (Wh)"
        + rows("{t} -0400,0,{w:.0f},0"),
    ),
    "Sense": (
        "Dryer",
        "# These figures may differ from your bill\nDateTime,Device ID,Name,Device Type,"
        "Device Make,Device Model,Device Location,Avg Wattage,kWh"
        + rows("{t},3a9f,Lamp,Light,Acme,L1,Hall,3.000,0.003\n{t},63ac,Dryer,Dryer,,,,{w},{v}"),
    ),
    "ecobee": (
        "Outdoor",
        "#,Thermostat,identifier,310000000001\n#,Thermostat,name,Home\n#,Start,date,2024-07-15\n"
        "#,End,date,2024-07-16\n\nDate,Time,System Setting,System Mode,Cool Set Temp (F),"
        "Current Humidity (%RH),Outdoor Temp (F),Fan (sec)"
        + rows("{t:%Y-%m-%d},{t:%H:%M:%S},cool,compressorCoolOff,75,40,{v},300,", FAHRENHEIT),
    ),
    "Niagara": (
        "OutsideAir",
        "history:Station/OutsideAir\n\nTimestamp,Trend Flags,Status,Value (°F)"
        + rows("{t:%d-%b-%y %I:%M:%S %p} EDT,{{ }},{{ok}},{v}", FAHRENHEIT),
    ),
    "Lascar EasyLog": (
        "Celsius",
        "Hall,Time,Celsius(°C),Humidity(%rh),Dew Point(°C),Serial Number"
        + rows("{n},{t},{v},50.5,1.5,010203", stop=1)
        + rows("{n},{t},{v},50.5,1.5", start=1),
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_download_is_read_unaided(read, shape):
    word, text = SHAPES[shape]
    readings = read(text, zone="America/New_York")
    named = [channel for channel in readings if word in channel.name and channel.unit]
    assert named, readings.names
    assert named[0].unit in ("kWh", "°C")
    assert named[0].values.tolist() == pytest.approx(USE)
    assert named[0].times.tz_localize(None).tolist() == TIMES.tolist()
    assert not [c.name for c in readings if c.values.tolist() == list(range(1, 49))]
