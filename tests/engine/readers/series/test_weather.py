"""The headers are the agencies'; the readings are made up."""

import pandas as pd
import pytest

ZONE = "America/Toronto"
NOON = pd.Timestamp("2024-07-01 12:00", tz=ZONE)
PLACE = '"Longitude (x)","Latitude (y)","Station Name","Climate ID"'
HOURLY = {
    "Environment Canada": f"""
        {PLACE},"Date/Time (LST)","Year","Month","Day","Time (LST)","Temp (°C)","Temp Flag"
        "-79.4","43.6","TOWN","6150000","2024-07-01 11:00","2024","07","01","11:00","20.0",""
        "-79.4","43.6","TOWN","6150000","2024-07-01 12:00","2024","07","01","12:00","25.0",""
        "-79.4","43.6","TOWN","6150000","2024-07-01 13:00","2024","07","01","13:00","","M"
    """,
    "Environment Canada in UTC": f"""
        {PLACE},"Date/Time (UTC)","Year","Month","Day","Time (UTC)","Temp (°C)","Temp Flag"
        "-79.4","43.6","TOWN","6150000","2024-07-01 16:00","2024","07","01","16:00","20.0",""
        "-79.4","43.6","TOWN","6150000","2024-07-01 17:00","2024","07","01","17:00","25.0",""
    """,
    "Environnement Canada": """
        "Nom de la Station","ID climatologique","Date/Heure (HNL)","Heure (HNL)","Temp (°C)"
        "VILLE","7020000","2024-07-01 11:00","11:00","20,0"
        "VILLE","7020000","2024-07-01 12:00","12:00","25,0"
    """,
    "Climate data extraction": """
        x,STATION_NAME,CLIMATE_IDENTIFIER,ID,LOCAL_DATE,UTC_DATE,LOCAL_HOUR,TEMP,TEMP_FLAG
        -79.4,TOWN,6150000,6150000.2024.7.1.11,2024-07-01 11:00:00,2024-07-01T16:00:00,11,20,
        -79.4,TOWN,6150000,6150000.2024.7.1.12,2024-07-01 12:00:00,2024-07-01T17:00:00,12,25,
    """,
    "LCD": """
        STATION,DATE,REPORT_TYPE,DailyAverageDryBulbTemperature,HourlyDryBulbTemperature
        72500000000,2024-07-01T11:00:00,FM-15,,68
        72500000000,2024-07-01T11:00:00,FM-12,,69
        72500000000,2024-07-01T12:00:00,FM-15,,77
        72500000000,2024-07-01T13:00:00,FM-15,,99s
        72500000000,2024-07-01T23:59:00,SOD,68,
    """,
    "LCD version 2": """
        STATION,DATE,REPORT_TYPE,HourlyDryBulbTemperature,HourlyStationPressure
        USW00000000,2024-07-01T11:00:00,FM-15,20,1003.2
        USW00000000,2024-07-01T12:00:00,FM-15,25,1003.0
    """,
    "LCD with both scales": """
        STATION,DATE,REPORTTPYE,HOURLYVISIBILITY,HOURLYDRYBULBTEMPF,HOURLYDRYBULBTEMPC
        WBAN:00000,2024-07-01 11:00,FM-15,10.00,68,20.0
        WBAN:00000,2024-07-01 12:00,FM-15,10.00,77,25.0
    """,
    "GHCNh without its codes": """
        Station_ID|Station_name|Elevation|Year|Month|Day|Hour|Minute|temperature|dew_point_temperature
        USW00000000|TOWN|3.4|2024|07|01|16|00|20.0|10.0
        USW00000000|TOWN|3.4|2024|07|01|17|00|25.0|10.0
    """,
    "ISD": """
        "STATION","DATE","SOURCE","NAME","REPORT_TYPE","WND","TMP","DEW"
        "72500000000","2024-07-01T16:00:00","4","TOWN, US","FM-15","090,1,N,0082,1","+0200,1","+0120,1"
        "72500000000","2024-07-01T17:00:00","4","TOWN, US","FM-15","090,1,N,0082,1","+0250,5","+9999,9"
        "72500000000","2024-07-01T18:00:00","4","TOWN, US","FM-15","090,1,N,0082,1","+0550,3","+9999,9"
        "72500000000","2024-07-01T19:00:00","4","TOWN, US","SOD","999,9,9,9999,9","+9999,9","+9999,9"
    """,  # noqa: E501
    "GHCNh": """
        STATION|Station_name|DATE|Year|temperature|temperature_Quality_Code
        USW00000000|TOWN|2024-07-01T16:00:00|2024|20.0|1
        USW00000000|TOWN|2024-07-01T17:00:00|2024|25.0|5
        USW00000000|TOWN|2024-07-01T18:00:00|2024|55.0|7
    """,
}
DAILY = {
    "Environment Canada": f"""
        {PLACE},"Date/Time","Year","Max Temp (°C)","Mean Temp (°C)","Heat Deg Days (°C)"
        "-79.4","43.6","TOWN","6150000","2024-07-01","2024","26.0","20.0","0.0"
        "-79.4","43.6","TOWN","6150000","2024-07-02","2024","31.0","25.0","0.0"
    """,
    "standard": """
        STATION,NAME,DATE,PRCP,TAVG,TMAX,TMIN
        USW00000000,"TOWN, US",2024-07-01,0.10,,78,58
        USW00000000,"TOWN, US",2024-07-02,0.00,77,90,60
    """,
    "Environnement Canada": """
        "ID climatologique","Date/Heure","Année","Temp max.(°C)","Temp min.(°C)","Temp moy.(°C)"
        "7020000","2024-07-01","2024","26,0","14,0","20,0"
        "7020000","2024-07-02","2024","31,0","19,0","25,0"
    """,
    "with its scale": """
        "TOWN, NY US (USW00000000)"
        Date,TAVG (Degrees Fahrenheit),TMAX (Degrees Fahrenheit),TMIN (Degrees Fahrenheit)
        2024-07-01,,78,58
        2024-07-02,,87,67
    """,
    "metric": "STATION,DATE,TMAX,TMIN\nUSW0,2024-07-01,25.0,15.0\nUSW0,2024-07-02,30.0,20.0",
    "tenths": """
        "STATION","DATE","TMAX","TMAX_ATTRIBUTES","TMIN"
        "USW00000000","2024-07-01","  250",",,W","  150"
        "USW00000000","2024-07-02","  300",",,W","  200"
        "USW00000000","2024-07-03","  600",",X,W","  200"
    """,
    "GSOD": """
        STATION,DATE,TEMP,DEWP,MAX,FRSHTT
        72500000000,2024-07-01,68.0,50.0,9999.9,000000
        72500000000,2024-07-02,77.0,50.0,80.0,010000
    """,
}


@pytest.mark.parametrize("name", HOURLY)
def test_hourly_downloads_land_on_the_buildings_clock_in_celsius(read, name):
    air = read(HOURLY[name], zone=ZONE).channels[0]
    assert (air.unit, list(air.times)) == ("°C", [NOON, NOON + pd.Timedelta("1h")])
    assert air.values.tolist() == pytest.approx([20, 25])


@pytest.mark.parametrize("name", DAILY)
def test_daily_downloads_lead_with_the_mean_in_celsius(read, name):
    air = read(DAILY[name], zone=ZONE).channels[0]
    assert (air.unit, air.step, air.times[0]) == ("°C", pd.Timedelta("1D"), NOON.normalize())
    assert air.values.tolist() == pytest.approx([20, 25])


def test_daily_summaries_of_lcd_fall_on_their_day(read):
    mean = read(HOURLY["LCD"], zone=ZONE)["DailyAverageDryBulbTemperature"]
    assert mean.values.to_dict() == {NOON.normalize(): pytest.approx(20)}


def test_two_stations_stay_apart(read):
    text = (
        "STATION,DATE,TAVG\nA1,2024-07-01,68\nA1,2024-07-02,77\nB2,2024-07-01,50\nB2,2024-07-02,59"
    )
    assert read(text).frame().round(6).to_dict("list") == {"A1": [20, 25], "B2": [10, 15]}
