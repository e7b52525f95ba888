"""The order of events, from times as people write them."""

from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from mining.files.readers import read_log
from mining.files.source import InvalidLogError


def order(header, *rows, **options):
    lines = [f"case;activity;{header}", *(f"1;{number};{row}" for number, row in enumerate(rows))]
    Path("log.csv").write_text("\n".join(lines), encoding="utf-8")
    return [int(number) for number in read_log("log.csv", **options).traces()[0]]


def shuffled_moments():
    rng = Random(0)
    days = [datetime(2023, 12, 20) + timedelta(rng.randrange(60)) for _ in range(15)]
    moments = [day + timedelta(minutes=minute) for day in days for minute in rng.sample(range(1440), 3)]
    rng.shuffle(moments)
    return moments, sorted(range(len(moments)), key=moments.__getitem__)


def written(moment, layout):
    """A leading # drops zeros, as a spreadsheet does from a number."""
    return str(int(moment.strftime(layout[1:]))) if layout[0] == "#" else moment.strftime(layout)


@pytest.mark.parametrize("name", ["date_and_time_apart.csv", "lost_leading_zero.csv"])
def test_an_order_is_registered_checked_and_shipped(data, name):
    assert read_log(data / "logs" / name).traces() == [("Register", "Check", "Ship")]


@pytest.mark.parametrize(
    "names", ["Event Date;Event Time", "Datum;Uhrzeit", "x;y", "x;Timestamp", "Timestamp;y"]
)
@pytest.mark.parametrize(
    ("date", "time"),
    [
        ("%Y-%m-%d", "%H:%M:%S"),
        ("%m/%d/%Y", "%I:%M %p"),
        ("%d.%m.%y 00:00", "%H.%M.%S"),
        ("%Y-%m-%d 00:00:00", "1899-12-30 %H:%M:%S"),
        ("%d %b %Y", "%Hh%M"),
        ("%Y%m%d", "%H:%M"),
        ("#%d%m%Y", "%H:%M:%S.%f+01:00"),
    ],
)
def test_a_date_and_a_time_of_day_are_joined_under_any_names(names, date, time):
    moments, right = shuffled_moments()
    options = {"date_order": "dmy"} if "%y" in date else {}
    rows = [(written(moment, date), written(moment, time)) for moment in moments]
    assert order(names, *map(";".join, rows), **options) == right
    assert order(";".join(names.split(";")[::-1]), *(f"{b};{a}" for a, b in rows), **options) == right


@pytest.mark.parametrize("layout", ["#%d%m%Y%H%M", "#%m%d%Y%H%M%S", "%d%m%Y %H:%M", "#%Y%m%d%H%M"])
def test_packed_dates_keep_their_order_with_or_without_a_leading_zero(layout):
    moments, right = shuffled_moments()
    assert order("timestamp", *(written(moment, layout) for moment in moments)) == right


@pytest.mark.parametrize(
    ("header", "late", "early", "options"),
    [
        ("timestamp", "1022024.0", "25012024.0", {}),
        ("Datum", "1022024", "25012024", {}),
        ("timestamp", "10224", "250124", {"date_order": "dmy"}),
        ("Event Date;Event Time", "20240104;90000", "20240103;150000", {}),
        ("Event Date;Event Time", "45295;0,375", "45294;0,625", {}),
        ("Date;Time", "2024-01-04;2024-01-04 09:00", "2024-01-04;2024-01-04 08:00", {}),
        ("Date;Time", "2024-01-04;1:00\u202fPM", "2024-01-04;9:00\u202fAM", {}),
        ("Date Taken;Time Taken", "2024-01-04;09:00", "2024-01-03;18:00", {}),
        ("Day;Time", "10;09:00", "9;15:00", {}),
        ("Date;Time", "2024-01-03;23:30-02:00", "2024-01-04;00:30Z", {}),
        ("Date;Duration", "2024-01-04;00:10", "2024-01-03;00:20", {}),
        ("Due Date;End Date;End Time", "2024-01-01;2024-01-04;09:00", "2024-01-02;2024-01-03;15:00", {}),
        ("x;y", "2024-01-04;09:00", "2024-01-03;15:00", {"timestamp": "y"}),
        ("x;y", "2024-01-04;09:00", "2024-01-03;15:00", {"timestamp": "y,x"}),
        ("Year;Month;Day;Time", "2024;2;1;09:00", "2024;1;25;15:00", {"timestamp": "Year,Month,Day,Time"}),
    ],
)
def test_the_earlier_event_comes_first(header, late, early, options):
    assert order(header, late, early, **options) == [1, 0]


def test_a_length_of_time_does_not_order_the_events_of_a_day():
    assert order("Date;Duration", "2024-01-03;00:20", "2024-01-03;00:10") == [0, 1]
    assert order("x;y", "2024-01-03;00:20", "2024-01-03;00:10", timestamp="x,none") == [0, 1]


@pytest.mark.parametrize(
    ("header", "rows", "options", "cause"),
    [
        ("timestamp", ["1022024", "2012024"], {}, "the day or the month first"),
        ("timestamp", ["10224", "250124"], {}, "may be a number, or a date"),
        ("a;b;Time", ["2024-01-03;2024-01-04;15:00"], {}, "several columns hold times"),
        ("Month;Day;Time", ["1;25;15:00"], {}, "several columns hold times"),
        ("Day;Clock", ["Tue;09:00", "Mon;15:00"], {}, "the date may be under 'Day'"),
        ("When;Time", ["04/01;09:00"], {}, "the date may be under 'When'"),
        ("Date;Time", ["2024-01-04;soon", "2024-01-04;09:00"], {}, "'09:00' has no date"),
        ("x;Time", ["2024-01-04;09:00 h", "2024-01-03;15:00 h"], {}, "'09:00 h' has no date"),
        ("x;Time", ["45294;15:00"], {}, "the date may be under 'x'"),
        ("Created;Time", ["2024-01-03 15:00;15:00"], {}, "the date may be under 'Created'"),
        ("timestamp", ["2024-01-03"], {"date_order": "dmy"}, "--date-order dmy would have no effect"),
        ("timestamp", ["7"], {"date_order": "mdy"}, "--date-order mdy would have no effect"),
        ("who", ["me"], {"date_order": "ymd"}, "--date-order would have no effect"),
    ],
)
def test_a_doubt_is_named(header, rows, options, cause):
    with pytest.raises(InvalidLogError, match=cause):
        order(header, *rows, **options)
