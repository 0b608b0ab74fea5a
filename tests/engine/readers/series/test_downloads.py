"""Made-up readings in the shape of utilities' downloads and loggers' exports."""

import sys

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
    if sys.platform == "win32":  # its spelling of "no leading zero"
        line = line.replace("%-", "%#")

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
    "SDG&E, 2024": (
        "Consumed",
        '"Name : A B",,,,\n"Service Type: Electric",,,,\n"Reading Start: 12/31/1969",,,'
        ',\n"Total Usage: 5.495",,,,\n"UOM: kWh",,,,\n,,,,\n"Meter Number","Date",'
        '"Start Time","Duration","Consumed"'
        + rows('"0000001","{t:%m/%d/%Y}",{t:%I:%M:%S %p},"Hour","{v}"'),
    ),
    "Ameren": (
        "Usage",
        "Name,A B,,,,,,\nCommodity,Electric,,,,,,\nMeter Number,7001,,,,,,\nStart Date,"
        "07/15/2024,,,,,,\n,,,,,,,\nStart Interval Date/Time,Meter Id,Usage,Units,"
        "Interval,Usage,Units,Interval"
        + rows(
            "{t:%m/%d/%Y %H:%M},7001,{v},kwh,60min,{v},kwh,15min\n{t:%m/%d/%Y %H}:15,7001,"
            "-,-,-,0,kwh,15min\n{t:%m/%d/%Y %H}:30,7001,-,-,-,0,kwh,15min\n"
            "{t:%m/%d/%Y %H}:45,7001,-,-,-,0,kwh,15min"
        ),
    ),
    "ComEd": (
        "",
        "INTERVAL USAGE DATA\nAccount,1234567890\n\nMETER_NBR,RECORDING_DT,"
        + ",".join(f"KW_INTERVAL_{h}" for h in range(1, 25))
        + by_day("270000001,{t:%m/%d/%Y},{v}"),
    ),
    "BGE": (
        "Kwh",
        "Account,Meter,ReadDate,EndTime,Kwh"
        + rows("1234567890,G123,{t:%m/%d/%Y},{l.hour}59,{v}").replace(",059,", ",59,"),
    ),
    "FirstEnergy": (
        "",
        "Customer Identifier,08001\nDetailed Interval Usage (kWh)\nReading Date,"
        + "".join(f"{h:02}00,{h:02}00 QTY," for h in range(1, 24))
        + "2359,2359 QTY"
        + "".join(
            f"\n{TIMES[a]:%m/%d/%Y}," + ",".join(f"{u},QD" for u in USE[a : a + 24])
            for a in (0, 24)
        ),
    ),
    "An EDI report": (
        "",
        "Report Period Date,Measurement Unit,"
        + ",".join(f"Interval Ending {h:02}00" for h in range(1, 25))
        + by_day("{t:%Y%m%d},KH,{v}"),
    ),
    "PG&E business": (
        "Usage",
        "Service Agreement,Start Date Time,End Date Time,Usage,Usage Unit,"
        "Avg. Temperature,Temperature Unit,Peak Demand,Demand Unit,Event Flags"
        + rows("12345,{t:%-m/%-d/%Y %-H:%M},{e:%-m/%-d/%Y %-H:%M},{v},KWH,55,FAHRENHEIT,10,KW,"),
    ),
    "ESB": (
        "Import",
        "MPRN,Meter Serial Number,Read Value,Read Type,Read Date and End Time"
        + rows(
            "10000000001,31,{v},Active Import Interval (kW),{e:%d-%m-%Y %H:%M}\n"
            "10000000001,31,0,Active Export Interval (kW),{e:%d-%m-%Y %H:%M}"
        ),
    ),
    "SmartHub": (
        "",
        "StartUnixMillis,EndUnixMillis,WattHours,CostInCents,MeterName"
        + "".join(
            f"\n{int((t + 4 * HOUR).timestamp())}000,{int((t + 5 * HOUR).timestamp())}000,"
            f"{u * 1000:.0f},17,"
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "iButton": (
        "",
        "1-Wire/iButton Part Number: DS1922L\nSample Rate:  Every 60 minute(s)\n"
        "Mission Start Time:  Mon Jul 15 00:00:00 EDT 2024\n"
        "High Temperature Alarm:  80 °C\n\nDate/Time,Unit,Value"
        + rows("{t:%m/%d/%y %I:%M:%S %p},F,{v}", FAHRENHEIT),
    ),
    "Aranet": (
        "Temp",
        "Time(MM/DD/YYYY h:mm:ss A),Carbon dioxide(ppm),Temperature(°F),"
        "Relative humidity(%),Atmospheric pressure(hPa)"
        + rows('"{t:%m/%d/%Y %I:%M:%S %p}","506","{v}","22","846.0"', FAHRENHEIT),
    ),
    "Kestrel": (
        "Temperature",
        "Device Name,D2 - 21\nDevice Model,KESTREL_DROP_2\nSerial Number,21\n"
        "FORMATTED DATE_TIME,Temperature,Relative Humidity,Dew Point,Data Type\n"
        "YYYY-MM-DD HH:MM:SS,°F,%,°F,"
        + rows("{t:%Y-%m-%d %I:%M:%S %p},{v},40,30,point", FAHRENHEIT),
    ),
    "InfluxDB": (
        "kwh",
        "#group,false,false,true,true,false,false,true,true\n#datatype,string,long,"
        "dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double,string,string\n"
        "#default,mean,,,,,,,\n,result,table,_start,_stop,_time,_value,_field,"
        "_measurement"
        + rows(
            ",,0,2024-07-01T00:00:00Z,2024-08-01T00:00:00Z,{u:%Y-%m-%dT%H:%M:%S}Z,{v},"
            "main_kwh,meters"
        ),
    ),
    "Iowa Mesonet": (
        "tmpf",
        "station,valid,tmpf,dwpf,relh" + rows("NYC,{t:%Y-%m-%d %H:%M},{v},M,50", FAHRENHEIT),
    ),
    "Enedis": (
        "Valeur",
        "Début;Fin;Valeur (en kW)"
        + rows("{t:%d/%m/%Y %H:%M:%S};{e:%d/%m/%Y %H:%M:%S};{v}").replace(".", ","),
    ),
    "Metasys": (
        "ZN-T",
        "Date / Time,Name Path Reference,Object Name,Object Value,Status,Reliability"
        + rows(
            "{t:%m/%d/%Y %I:%M:%S %p},ADX:NAE1/FC-1.VAV1.ZN-T,ZN-T,{v} deg F,Normal,"
            "Reliable\n{t:%m/%d/%Y %I:%M:%S %p},ADX:NAE1/FC-1.VAV1.DPR-O,DPR-O,40 %,Normal,"
            "Reliable",
            FAHRENHEIT,
        ),
    ),
    "Campbell": (
        "AirT",
        '"TOA5","Site","CR1000","1234","CR1000.Std.32","CPU:a.CR1","5","Hourly"\n'
        '"TIMESTAMP","RECORD","AirTC_Avg","BattV"\n"TS","RN","Deg C","Volts"\n"","",'
        '"Avg","Smp"' + rows('"{t}",{n},{v},12.6'),
    ),
    "Hydro One": (
        "Total",
        "Date,Hour,Off-Peak (kWh),Mid-Peak (kWh),On-Peak (kWh),Cost ($)"
        + rows("{t:%Y-%m-%d},{t:%-I %p} - {e:%-I %p},{v},0,0,0.12")
        .replace("AM", "a.m.")
        .replace("PM", "p.m."),
    ),
    "Nova Scotia Power": (
        "",
        "Interval Period End Timestamp Local,Wh Delivered,Wh Received"
        + rows("{e:%Y-%m-%dT%H:%M:%S},{w:.0f},0"),
    ),
    "Avangrid": (
        "Usage",
        "Name,Address,Account Number,Service,Type,Date,Start Time,End Time,Usage,Units,"
        "Costs,Weather"
        + rows("A B,1 A St,1001,Electric,electric,{t:%Y-%m-%d},{t}-04:00,{e}-04:00,{v},kWh,0.2,71"),
    ),
    "Shelly": (
        "Active",
        "Date/time UTC,Active energy Wh (1),Returned energy Wh (1),Min V,Max V"
        + rows("{u:%Y-%m-%d %H:%M},{w:.0f},0,119.2,121.3"),
    ),
    "channel by row": (
        "Main",
        "Meter,Unit,"
        + ",".join(f"{t:%Y-%m-%d %H:%M}" for t in TIMES)
        + "\nMain,kWh,"
        + ",".join(map(str, USE))
        + "\nChiller,kWh,"
        + ",".join(["0.5"] * 48),
    ),
    "hours down, days across": (
        "",
        "Hourly usage (kWh)\nHour,07/15/2024,07/16/2024"
        + "".join(f"\n{h:02}:00,{USE[h]},{USE[24 + h]}" for h in range(24)),
    ),
    "Fluke": (
        "PowerP",
        "Start(Eastern Daylight Time);Stop(Eastern Daylight Time);Vrms_AN_avg;"
        "PowerP_Total_avg (W);PowerP_Total_max (W)" + rows("{t}.000;{e}.000;120.1;{w:.0f};9000"),
    ),
    "times like 1300": (
        "kW",
        "Date,Interval End,kW,kVAR,Status" + rows("{e:%m/%d/%Y},{e:%H%M},{v},0.4,OK"),
    ),
    "flags beside each interval": (
        "",
        "Site Id,Meter Number,Units,Reading Date,"
        + ",".join(f"{h:02}:00,{h:02}:00 Flag" for h in range(24))
        + "".join(
            f"\n12,M1,kWh,{TIMES[a]:%d/%m/%Y}," + ",".join(f"{u},A" for u in USE[a : a + 24])
            for a in (0, 24)
        ),
    ),
    "interval minutes": (
        "kWh",
        "Customer,Account Number,Meter ID,Service Address,Timestamp,Interval Minutes,"
        "kWh,kW,Data Classification"
        + rows("Elm,1001,M1,1 A St,{t:%Y-%m-%dT%H:%M:%S}-04:00,60,{v},{v},Actual"),
    ),
    "a dashboard": (
        "Consumption",
        "Timestamp,Consumption (kWh),Cost ($),Source,Peak Demand (kW)" + rows("{t},{v},0.2,Grid,9"),
    ),
    "devices": (
        "Fan",
        "Timestamp,Device,Device Type,Consumption (kWh),Cost ($),"
        "Average Daily Usage (kWh)"
        + rows("{t},Fan,HVAC,{v},0.2,40.00\n{t},Lamp,Light,0.1,0.01,40.00"),
    ),
    "Ambient Weather": (
        "Outdoor",
        '"",Simple Date,Outdoor Temperature (°F),"Hourly Rain",,Wind (m/s)'
        + rows("{t:%Y-%m-%dT%H:%M:%S}-04:00,{t},{v},0.0,,5", FAHRENHEIT),
    ),
    "a dash before the time": (
        "",
        "Meter Number,Date and time,Usage\nUnits,,kWh"
        + rows("320001,{t:%m/%d/%Y} - {t:%I:%M %p},{v}"),
    ),
    "Toronto Hydro": (
        "Total",
        "Time,Usage off-peak (kWh),Usage mid-peak (kWh),Usage on-peak (kWh),"
        "Cost off-peak ($),Cost mid-peak ($),Cost on-peak ($)"
        + rows("{t:%Y-%m-%d %-I} {t:%p},{v},0.00,0.00,0.1,0,0")
        .replace("AM", "a.m.")
        .replace("PM", "p.m."),
    ),
    "Portland General": (
        "",
        "Date,Start,End,Usage kWh,Cost"
        + rows("{t:%a %b %d %Y},{t:%-I:%M%p},{e:%-I:%M%p},{v},0.2").lower().title(),
    ),
    "MV-90": (
        "KWH",
        '" RECORDER ID"," DATE"," HOUR"," IN"," UN"," KWH"," KVARH"'
        + "".join(
            f'\n"R100",{t:%m%d%y},{(t.hour + 1) * 100},60,"KWH",{u},0.3'
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "Desigo CC": (
        "Supply",
        "DateTime;Data Source;Alias;Value;Unit;Quality"
        + rows(
            "{t:%-m/%-d/%Y %-I:%M:%S %p};System1.AHU1.SupplyTemp.Present_Value;;{v};°F;"
            "Good\n{t:%-m/%-d/%Y %-I:%M:%S %p};System1.AHU1.Valve.Present_Value;;30;%;Good",
            FAHRENHEIT,
        ),
    ),
    "SkySpark": (
        "OAT",
        "ts,Site AHU-1 OAT,Site Meter Power"
        + rows("{t:%Y-%m-%dT%H:%M:%S}-04:00 New_York,{v}°F,12kW", FAHRENHEIT),
    ),
    "PI DataLink": (
        "Outside",
        "Tag,B1.OAT,B1.KW\nDescriptor,Outside air,Main meter\nEng Units,deg F,kW\n"
        + rows("{t:%d-%b-%y %H:%M:%S},{v},12", FAHRENHEIT),
    ),
    "AcquiSuite": (
        "Demand",
        "time(UTC),error,lowalarm,highalarm,'Demand (kW)','Voltage (Volts)'"
        + rows("'{u}',0,0,0,{v},480"),
    ),
    "SensorPush": (
        "Temp",
        '"SensorId","Timestamp","Temperature (°F)","Relative Humidity (%)"'
        + rows('"1234.5678","{t:%Y-%m-%d %H:%M}","{v}","40"', FAHRENHEIT),
    ),
    "Elitech": (
        "Temp",
        "Data Report\nFile created on: 2024-07-18 10:00:00\nDevice Code:,RC-5,"
        "Probe Mode:,Internal\nMaximum:,90.1°F,Minimum:,33.0°F\nStart Time:,"
        "2024-07-15 00:00:00,Stop Time:,2024-07-16 23:00:00\n\nNo.,Time,Temperature°F,"
        "Humidity%" + rows("{n},{t},{v},40", FAHRENHEIT),
    ),
    "EnergyPlus": (
        "Electricity",
        "Date/Time,Environment:Site Outdoor Air Drybulb Temperature [C](Hourly),"
        "Electricity:Facility [J](Hourly)"
        + "".join(
            f"\n {t:%m/%d/%Y}  {t.hour + 1:02}:00:00,20,{u * 3.6e6}"
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "NASA POWER": (
        "T2M",
        "-BEGIN HEADER-\nNASA/POWER Source Native Resolution Hourly Data\n"
        "Dates (month/day/year): 07/15/2024 through 07/16/2024 in LST\nParameter(s):\n"
        "T2M     MERRA-2 Temperature at 2 Meters (C)\n-END HEADER-\nYEAR,MO,DY,HR,T2M"
        + rows("{t.year},{t.month},{t.day},{t.hour},{v}"),
    ),
    "ends, unsaid": ("kWh", "Timestamp,kWh" + rows("{e},{v}")),
    "Eversource": (
        "",
        "Account,Date,Channel,Units,"
        + ",".join(f"{h}:00" for h in range(1, 25))
        + by_day("5100,{t:%m/%d/%Y},1,kWh,{v}")
        + by_day("5100,{t:%m/%d/%Y},2,kVARh,{v}"),
    ),
    "weekday and hour": (
        "Load",
        "Year,Month,Day,Weekday,Hour Ending,Load (kW)"
        + "".join(
            f"\n{t.year},{t:%b},{t.day},{t:%a},{t.hour + 1},{u}"
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "Alectra": (
        "kWh",
        "Account: 1001\nMeter: 5\n\nDate,Hour,kWh,TOU"
        + "".join(
            f"\n{t:%b %d %Y},{t.hour + 1},{u},Off Peak" for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "from and to": (
        "Quantity",
        "From,To,Quantity,UOM,Reading Type"
        + rows("{t:%Y-%m-%d %H:%M},{e:%Y-%m-%d %H:%M},{v},KWH,Actual"),
    ),
    "begin and end reads": (
        "Usage",
        "Read Time,Start Read,End Read,Usage (kWh)"
        + "".join(
            f"\n{t},{5000 + sum(USE[:i])},{5000 + sum(USE[: i + 1])},{USE[i]}"
            for i, t in enumerate(TIMES)
        ),
    ),
    "delivered and received codes": (
        "DEL",
        "Meter,Interval Start,Channel,Value,UOM"
        + rows("77,{t},KWH DEL,{v},kWh\n77,{t},KWH REC,0.5,kWh"),
    ),
    "PPL": (
        "",
        "Account Number,Meter Number,Date,Read Type,Min,Max,Total,"
        + ",".join(f"{h % 12 or 12}:00 {'AP'[h // 12]}M" for h in range(24))
        + by_day("1001,77,{t:%m/%d/%Y},kWh Delivered,1,5,77,{v}"),
    ),
    "Tracer": (
        "Space",
        "Data Log Report\nSpace Temperature - VAV 1\nTimestamp,Space Temperature (°F),"
        "Status" + rows('"{t:%b %d, %Y %I:%M:%S %p}",{v},Normal', FAHRENHEIT),
    ),
    "enteliWEB": (
        "OAT",
        "Timestamp,OAT_TL (100.TL1) °C,SF_STATUS (100.TL2)" + rows("{t:%Y/%m/%d %H:%M:%S},{v},On"),
    ),
    "Tinytag": (
        "Temp",
        ",Time,1\nS/N,,812345\nType,,TGP-4500\nDescription,,Hall\nProperty,,Temperature"
        + rows("{n},{t},{v} °C"),
    ),
    "Dent": (
        "Avg",
        "Logger Description Line: Panel\nRecord Number,Record Date,Record End Time,"
        "Ch1 Min. KW,Ch1 Min Time,Ch1 Avg. KW,Ch1 KW Hours"
        + rows("{n},{e:%m/%d/%y},{e:%H:%M:%S},0.2,{t:%H}:12:00,{v},{v}"),
    ),
    "HOBOware": (
        "Temp",
        '"Plot Title: 1001"\n"#","Date Time, GMT-04:00","Temp, °F (LGR S/N: 1001,'
        ' SEN S/N: 1001)","Coupler Attached (LGR S/N: 1001)"'
        + rows("{n},{t:%m/%d/%y %I:%M:%S %p},{v},", FAHRENHEIT),
    ),
    "Hydro-Québec, business": (
        "Puissance",
        "Date;Heure;Puissance réelle (kW);Puissance apparente (kVA)"
        + rows("{t:%Y-%m-%d};{t.hour} h 00;{v};9").replace(".", ","),
    ),
    "hours 0 to 23 across": (
        "",
        "Usage in kWh\nDate,"
        + ",".join(f"Hour {h}" for h in range(24))
        + ",Daily Total"
        + by_day("{t:%m/%d/%Y},{v},77"),
    ),
    "kW and kWh rows": (
        "",
        "Account,Date,Type,"
        + ",".join(f"INT{h:03}" for h in range(1, 25))
        + by_day("1001,{t:%m/%d/%Y},KWH,{v}")
        + by_day("1001,{t:%m/%d/%Y},KVARH,{v}"),
    ),
    "Oracle": (
        "VAL",
        "SP_ID,MSRMT_DTTM,MSRMT_VAL,UOM_CD,MSRMT_COND_FLG"
        + rows("1001001001,{t:%d-%b-%y %I.%M.%S %p},{v},KWH,501000").upper(),
    ),
    "Yukon": ("kw", "meter,date,time,kw" + rows("85400001,{e:%Y-%m-%d},{e:%H:%M:%S}.000,{v}")),
    "Stark": (
        "kWh",
        "Timestamp,Date,Time,kWh,Source,Fill_Method"
        + rows("{t},{t:%d/%m/%Y},{t:%H:%M},{v},Actual,"),
    ),
    "ERCOT": (
        "Load",
        "Delivery Date,Hour Ending,Repeated Hour Flag,Settlement Point,Load (kW)"
        + "".join(
            f"\n{t:%m/%d/%Y},{t.hour + 1:02}:00,N,LZ_AEN,{u}"
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "ISO New England": (
        "Load",
        '"C","Hourly Demand Report"\n"C","Report for: 07/15/2024 - 07/16/2024"\n"H",'
        '"Date","Hour Ending","Total Load"\n"H","Date","HE","MWh"'
        + "".join(
            f'\n"D","{t:%m/%d/%Y}","{t.hour + 1:02}",{u / 1000}'
            for t, u in zip(TIMES, USE, strict=True)
        )
        + '\n"T","48 lines"',
    ),
    "IESO": (
        "Ontario",
        "\\\\Hourly Demand Report (kW),,,\n\\\\Created at 2024-11-11 07:30:14,,,\n"
        "\\\\For 2024,,,\nDate,Hour,Market Demand,Ontario Demand"
        + "".join(f"\n{t:%Y-%m-%d},{t.hour + 1},19.5,{u}" for t, u in zip(TIMES, USE, strict=True)),
    ),
    "Avista": (
        "kWh",
        "Name, X\nFuel Type,Electric\n,\nMeter Badge Number: 1,\nDate/Time,kWh  " + rows("{t},{v}"),
    ),
    "PurpleAir": (
        "Temperature",
        "Timestamp,Temperature (°F),Humidity (%),Dewpoint (°F),Pressure (hPa),"
        "PM2.5 :cf_1( µg/m³),PM2.5 AQI"
        + rows("{u:%Y-%m-%dT%H:%M:%S}+00:00,{v},43.0,37.0,987.82,4.74,20", FAHRENHEIT),
    ),
    "Linz": (
        "Verbrauch",
        "Datum von;Datum bis;Verbrauch in kWh;Ersatzwert"
        + "".join(
            f"\n{t:%d.%m.%Y %H:%M};{t + HOUR:%d.%m.%Y %H:%M};{str(u).replace('.', ',')};"
            for t, u in zip(TIMES, USE, strict=True)
        ),
    ),
    "Smart Meter Texas, by type": (
        "",
        "ESIID,Date,Time,Reading Type,Meter Reading (kWh),Actual/Estimated"
        + rows("1008901000000000000001,{t:%m/%d/%Y},{t:%H:%M},C,{v},A"),
    ),
    "Carrier i-Vu": (
        "Zone",
        "Date,Zone Temp / VAV-1 (°F),Flow / VAV-1 (cfm)"
        + rows(
            "{t:%m/%d/%Y %-I:%M:%S %p} EDT,{v},\n{t:%m/%d/%Y %-I}:00:30 {t:%p} EDT,,400", FAHRENHEIT
        ),
    ),
    "IotaWatt": ("Main", "Time, Main.Wh, Solar.Wh" + rows("{t:%Y-%m-%dT%H:%M:%S}, {w:.0f}, 0")),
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
