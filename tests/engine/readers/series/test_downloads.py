"""Made-up readings in the shape of utilities' downloads and loggers' exports."""

import numpy as np
import pandas as pd
import pytest

TIMES = pd.date_range("2024-07-15", periods=48, freq="h")
USE = (1.25 + np.arange(48) * 7 % 5).tolist()
HOUR = pd.Timedelta("1h")
FAHRENHEIT = [32 + 1.8 * use for use in USE]


def rows(line, values=USE, start=0, stop=48):
    """`t` is an hour's start, `e` its end, `l` its last minute and `v` its value. `u`, `s` and `x`
    are its start in UTC, in seconds and in a spreadsheet's days."""

    def written(n, t, v):
        utc, days = t + 4 * HOUR, t.timestamp() / 86_400 + 25_569
        times = {"t": t, "e": t + HOUR, "l": t + HOUR * 59 / 60, "u": utc, "x": days}
        return "\n" + line.format(**times, s=int(utc.timestamp()), v=v, w=1000 * v, n=n + 1)

    return "".join(map(written, range(start, stop), TIMES[start:], values[start:]))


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
    "UtilityAPI": (
        "fwd",
        "meter_uid,utility,utility_service_id,utility_meter_number,interval_start,interval_end,"
        "interval_kWh,fwd_kWh,net_kWh,rev_kWh,source,updated,interval_timezone"
        + rows(
            "771234,DEMO,1234567890,1010,{t:%m/%d/%Y %H:%M},{e:%m/%d/%Y %H:%M},{v},{v},{v},0,"
            "green_button,2024-08-01T10:00:00.123456+00:00,US/Eastern"
        ),
    ),
    "Home Assistant": (
        "hall",
        "entity_id,state,last_changed"
        + rows("sensor.hall_temperature_c,{v},{u:%Y-%m-%dT%H:%M:%S}.000Z")
        + "\nsensor.hall_temperature_c,unavailable,2024-07-17T04:00:00.000Z"
        + rows("switch.fan,on,{u:%Y-%m-%dT%H:%M:%S}.000Z", stop=1),
    ),
    "Govee": (
        "Temperature",
        "Timestamp for sample frequency every 60 min min, Temperature_Fahrenheit,Relative_Humidity"
        + rows("{t},{v},53.7", FAHRENHEIT),
    ),
    "eGauge": ("Usage", '"Date & Time","Usage [kWh]","Generation [kWh]"' + rows("{s},{v},0")),
    "Tesla": (
        "Home",
        "Date time,Home (kW),Solar (kW),Powerwall (kW),Grid (kW),Energy Remaining (%)"
        + rows("{t:%Y-%m-%dT%H:%M:%S}-04:00,{v},0,-0.5,{v},80"),
    ),
    "HOBOconnect": (
        "Probe",
        '#,Date-Time (EDT),"Probe Temperature , °C","RH, %",Host Connected,End of File'
        + rows("{n},{t:%m/%d/%Y %H:%M:%S},{v},41.92,,")
        + "\n49,07/16/2024 23:12:41,,,Logged,Logged",
    ),
    "Dominion": (
        "kW",
        "Account No,Recorder ID,Date,"
        + ",".join(f"{hour % 12 or 12}:00 {'AP'[hour // 12]}M kWH" for hour in range(24))
        + by_day("000123456789,00000042,{t:%m/%d/%Y},{v}"),
    ),
    "SDG&E gas": (
        "Consumption",
        "Resource,Gas\nMeter Number,1\nInterval UOM,Minute(s)\nTotal Usage,5\nUOM,Therms\n"
        "Meter Number,Date,Start Time,Duration,Consumption"
        + rows('"1","{t:%m/%d/%Y}","{t:%I:%M %p}","60","{v}"', [u / 29.307107 for u in USE]),
    ),
    "Hydro-Québec, dual energy": (
        "bas",
        "Contrat;Date et heure;kWh bas;kWh Haut;Code de consommation;Température moyenne (°C)"
        + rows("0300 1;{t};{v};0;R;-2").replace(".", ","),
    ),
    "A historian": (
        "Zone",
        "DateTime,TagName,TagVal,TagQuality"
        + rows(
            "{t:%Y-%m-%dT%H:%M:%S}.000,Zone_Temp_C,{v},Good\n{t:%Y-%m-%dT%H:%M:%S}.000,Fan,1,Good"
        )
        + "\n2024-07-17T00:00:00.000,Zone_Temp_C,0,Bad",
    ),
    "Hour of day, with a unit column": (
        "Hourly",
        "Account Number,Meter Number,Day,Hour of Day,Hourly Total,Daily Total,Unit of Measurement"
        + rows('"920000000001","5000001","{t:%m/%d/%Y}","{t:%I:%M %p}","{v}","77.00","kWh"'),
    ),
    "A power logger": (
        "KW",
        "Logger Description,Panel 1\nSerial,XC1\n\nRecord Number,Record Date,Record End Time,"
        "Avg. Volt,Avg. Amp,Avg. KW,Avg. PF"
        + rows("{n},{e:%m/%d/%Y},{e:%H:%M:%S},208.1,12.5,{v},0.95"),
    ),
    "A controller's trend": (
        "Zone",
        "Site / Floor 1 / VAV-1 / Zone Temp (°F)\nDate,Excel Time,Value,Notes"
        + rows("{t:%m/%d/%Y %I:%M:%S %p} EDT,{x:.6f},{v},", FAHRENHEIT),
    ),
    "A co-operative's periods": (
        "Usage",
        "Energy consumption time period,Usage (kilowatt-hours)"
        + rows("{t:%Y/%m/%d %H:%M} to {e:%Y/%m/%d %H:%M},{v}"),
    ),
    "Hours ending, by day": (
        "",
        "Interval usage (kWh)\nACCOUNT_NUMBER,METER_NUMBER,RECORDING_DT,"
        + ",".join(f"HE{hour:02}" for hour in range(1, 25))
        + ",TOTAL"
        + by_day("1234567890,270000001,{t:%m/%d/%Y},{v},77"),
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
