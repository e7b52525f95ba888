import gzip
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from checkers.pdn import read_pdn
from mining.files import paper, writers, xes
from mining.files.readers import read_episodes, read_log
from mining.files.source import InvalidLogError
from mining.files.writers import write_csv, write_xes
from mining.log import ACTIVITY, CASE, TIMESTAMP, Log
from whymove.games.checkers.movetable import move_rows, move_table

AWKWARD = 'say: "hi", <b>'
LOG = Log.from_traces([["a", AWKWARD], ["é\n&", "=1+1", "a"], ["NA"]], ["NA", "007", "null"])


def saved(content, name="log.csv", encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return name


def timed(*times):
    return saved("case;activity;time\n" + "".join(f"1;{n};{time}\n" for n, time in enumerate(times)))


def xes_of(*traces, head=""):
    event = '<event><string key="concept:name" value="{}"/></event>'
    name = '<string key="concept:name" value="same"/>'
    body = "".join(f"<trace>{''.join(map(event.format, trace))}{name}</trace>" for trace in traces)
    return f"{head}<log>{body}</log>"


@pytest.fixture
def episode(data):
    (game,) = read_pdn(data / "episode.pdn").games
    return move_table(move_rows(1, game.positions()))


@pytest.mark.parametrize("side", ["red", "white"])
def test_the_papers_episode_exports_to_its_tables(episode, data, side):
    ((game, text),) = paper.episodes(episode, side)
    assert (game, text.encode()) == (1, (data / f"{side}_episode.csv").read_bytes())


def test_the_papers_event_log_has_its_printed_labels_and_equals_its_episode(episode, data):
    write_csv(paper.event_log(episode, "red"), Path("log.csv"))
    (trace,) = read_log("log.csv").traces()
    assert trace[0] == """((-1, '()'), (2, "('left', 'down')"), 0)"""
    assert trace[4] == """((3, "('right', 'up')"), (3, "('left', 'down')"), 14)"""
    assert [trace] == read_log(data / "red_episode.csv").traces()


def test_an_episode_from_a_spreadsheet_gives_the_same_labels_or_is_refused(data):
    clean = data / "red_episode.csv"
    rows = pd.read_csv(clean).astype({"reward": float, "piece_id": float})
    rows.assign(move=rows["move"].str.upper().str.replace(" ", "")).to_csv("a.csv", sep=";", decimal=",")
    assert read_log("a.csv").traces() == read_log(clean).traces()
    with pytest.raises(InvalidLogError, match="row 6 has '#REF!' under 'reward'"):
        read_log(saved(clean.read_text().replace(",14", ",#REF!")))


def test_a_folder_of_episodes_is_read_in_the_order_of_their_numbers(data, tmp_path):
    for name in "red_episode10", "red_episode2", "white_episode2":
        saved((data / f"{name.split('_')[0]}_episode.csv").read_bytes(), f"{name}.csv")
    saved("a,b\n1,2\n", "notes.csv")
    assert read_log(tmp_path).cases == ("red_episode2", "red_episode10", "white_episode2")
    assert read_episodes(tmp_path, "white").log.lengths.tolist() == [9]


@pytest.mark.parametrize(("write", "name"), [(write_csv, "log.csv"), (write_xes, "log.xes")])
class TestWriters:
    @settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors])
    @given(
        st.lists(st.lists(st.text("aé'\",;<&=+-@1\n ").map(str.strip).filter(bool), min_size=1), min_size=1)
    )
    def test_any_text_reads_back(self, write, name, traces):
        write(Log.from_traces(traces).to_frame(), Path(name))
        assert read_log(name) == Log.from_traces(traces)

    def test_parts_and_batches_do_not_change_the_bytes(self, write, name, monkeypatch):
        frame = LOG.to_frame()
        write(frame, Path("whole"))
        monkeypatch.setattr(writers, "_ROWS_AT_ONCE", 2)
        write([frame[:5], frame[:0], frame[5:]], Path(name))
        assert Path(name).read_bytes() == Path("whole").read_bytes()

    def test_gzip_is_unpacked(self, write, name):
        write(LOG.to_frame(), Path(name))
        assert read_log(saved(gzip.compress(Path(name).read_bytes()), f"{name}.gz")) == LOG


@pytest.mark.filterwarnings("ignore")
def test_pm4py_reads_our_xes_with_its_types():
    import pm4py

    frame = LOG.to_frame().assign(reward=range(6), value=0.5, crowned=True, **{"case:result": "1-0"})
    write_xes(frame, Path("log.xes"))
    theirs = pm4py.read_xes("log.xes", variant="iterparse", show_progress_bar=False)
    assert theirs[frame.columns].to_dict("list") == frame.to_dict("list")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("variant", ["chunk_regex", "line_by_line"])
def test_pm4pys_quick_readers_which_parse_no_xml_read_plain_labels(variant):
    import pm4py

    log = Log.from_traces([["2 up-left +7", "b"], ["c"]])
    write_xes(log.to_frame(), Path("log.xes"))
    assert Log.from_frame(pm4py.read_xes("log.xes", variant=variant)) == log


def test_a_spreadsheet_finds_no_formula_in_our_csv():
    write_csv(pd.DataFrame({"=x": ["=1+1", "@a", "-1+A1", "-1", "a=1"]}), Path("log.csv"))
    assert Path("log.csv").read_text().split() == ["'=x", "'=1+1", "'@a", "'-1+A1", "-1", "a=1"]


def test_xes_keeps_a_case_without_events():
    write_xes(pd.DataFrame({CASE: [1, 2], ACTIVITY: [None, "a"], TIMESTAMP: pd.NaT}), Path("log.xes"))
    assert read_log("log.xes").traces() == [(), ("a",)]


def test_text_that_xml_cannot_hold_is_refused():
    with pytest.raises(ValueError, match="cannot hold"):
        write_xes(Log.from_traces([["\x07"]]).to_frame(), Path("log.xes"))


@pytest.mark.parametrize(
    "text",
    [
        "Case ID;Activity\nNA;é\n007;b\nNA;c\n",
        "activity\tcase_id\r\né\tNA\r\n\r\n\t\r\nb\t007\r\nc\tNA",
        'Export, May\n\nsep=|\n"case" | "event"\nNA | é |\n007 | b |\nNA | c |\n',
        "case,activity,,\nNA,é,,\n007,b\ncase,activity,,\nNA,c,,\n  \n",
        "case,activity,timestamp\rNA,é,\r007,b,\rNA,c,\r",
        "case,activity,Zeitpunkt\nNA,c,25.01.2011\n007,b,1.1.2011\nNA,é,3.1.2011\n",
        "Date,Time,case,activity\n1/25/11,2:00 PM,NA,c\n1/2/11,1:00 AM,007,b\n1/25/11,9:00 AM,NA,é\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_csv_as_people_save_it_gives_the_clean_log(text, encoding):
    assert read_log(saved(text, encoding=encoding)) == Log.from_traces([["é", "c"], ["b"]], ["NA", "007"])


def test_columns_can_be_named():
    name = saved("Nr;Was;Wann;activity\n1;b;25-01-2011 15:12;x\n1;a;03-01-2011 09:00;y\n")
    assert read_log(name, "Nr", "was", "Wann").traces() == [("a", "b")]
    assert read_log(name, "Nr", "was", "none").traces() == [("b", "a")]


@pytest.mark.parametrize(
    ("late", "early"),
    [
        ("2011-01-25T15:12:00Z", "2011-01-25 16:00:00.5+01:00"),
        ("01-02-2011 09:00", "25-01-2011 15:12"),
        ("02/01/2011 9:00 AM", "01/25/2011 3:12 PM"),
        ("30-12-2010:11.02", "30-12-2010:9.59"),
        ("30.12.2010 11.02.10", "30.12.2010, 11:02:09"),
        ("01/02/2011 10:00", "01/02/2011 9:00"),
        ("1 Feb 2011", "January 25, 2011"),
        ("2011/10/1", "2011/9/30 23:00"),
        ("2011-02-01", "25.01.2011"),
        ("2011-01-25 09:35 GMT+1", "2011-01-25 10:05 GMT+2"),
        ("Tue Jan 25 2011 09:35:00 GMT+0100", "Tue Jan 25 2011 10:05:00 GMT+0200"),
        ("25.01.2011 09:35 UTC-05:00", "25.01.2011 10:05 UTC"),
        ("10:00", "9:30"),
        ("10", "9"),
        ("01022011", "25012011"),
        ("20110201", "20110125"),
        ("2.500", "1.750"),
        ("40568,6", "40568,55"),
        ("1700000000000000002", "1700000000000000001"),
        ("1700000000.000000002", "1700000000.000000001"),
    ],
)
def test_events_follow_their_times_and_ties_keep_their_rows(late, early):
    assert read_log(timed(late, early, late)).traces() == [("1", "0", "2")]


def test_numbers_whose_order_depends_on_the_meaning_of_a_comma_are_refused():
    with pytest.raises(InvalidLogError, match="'1,000' may count thousands"):
        read_log(timed("1,000", "999"))


def test_a_day_and_month_that_cannot_be_told_apart_are_asked_for():
    name = timed("01/02/2011", "02/01/2011")
    with pytest.raises(InvalidLogError, match="--date-order"):
        read_log(name)
    assert read_log(name, date_order="dmy").traces() == [("1", "0")]
    assert read_log(name, date_order="mdy").traces() == [("0", "1")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("case,activity\n1,a\n#REF!,b\n", "row 3 has the spreadsheet error #REF! under 'case'"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (xes_of([""]), "has an empty name"),
        (b"PK\x03\x04\0\0", "not text"),
        ("who;what\n1;a\n", "--case one of 'who', 'what'"),
        ("case,activity,activity\n1,a,b\n", "2 columns are named"),
        ("title\ncase,activity\n1,a\n\n2,\n", "row 5 has nothing under 'activity'"),
        ("case,activity\n1,a,b\n", "row 2 has more cells"),
        ("title\ncase,activity\n1,a\n1,a,b,c\n", "row 4 has more cells"),
        ('case,activity\n1,a\n1,"b\n1,c\n', "row 3 and is never closed"),
        ("case,activity,time\n1,a,2011-01-01\n1,b,\n", "row 3 has nothing under 'time'"),
        ("case,activity,time\n1,a,2011-01-01\n1,b,soon\n", "'soon' is not a time"),
        ("case,activity,time\n1,a,NaT\n1,b,2011-01-01\n", "'NaT' is not a time"),
        ("case,activity,time\n1,a,nan\n1,b,2011-01-01\n", "'nan' is not a time"),
        ("case,activity,time\n1,a,now\n1,b,25.01.2011\n", "'now' is not a time"),
        ("case,activity,time\n1,a,25/01/2011\n1,b,01/25/2011\n", "01-25-2011 cannot be day first"),
        ("case,activity,von,bis\n1,a,2011-01-01,2011-01-02\n", "several columns hold times"),
        ("case,activity,,\n1,a,2011-01-01\n", "give them a name"),
        ("case,activity,time\n1,a,2011-01-01 10:00\n1,b,11:00\n", "'11:00' has no date"),
        ("case,activity,time\n1,a," + "1" * 5000, "is not a time"),
        ("case,activity" + ",c" * 1900 + "\n1,a" * 1000, "most of its rows have far fewer"),
        (gzip.compress(b"case,activity\n" + b"".join(b"%d,a\n" % n * 250 for n in range(9999))), "100 times"),
        ("<log>" + "<a>" * 300, "nested more than 256 deep"),
        ("<log><a><trace/></a></log>", "not directly in the log"),
        ("<log><event/><trace></trace></log>", "is in no trace"),
        ("<log><trace></trace><event/></log>", "is in no trace"),
        (
            xes_of(['a"/><string key="concept:name" value="b"/></event><event><int a="']),
            "has more than one name",
        ),
        (xes_of("ab")[:-9], "not well-formed"),
        ("<?xml version='1.0'?><pnml/>", "root element is <pnml>"),
        ("<log><trace><event><int key='cost' value='1'/></event></trace></log>", "has the keys 'cost'"),
        (xes_of(["&a;"], head="<?xml version='1.0'?><!DOCTYPE log [<!ENTITY a 'aa'>]>"), "entities"),
        (gzip.compress(xes_of("ab").encode())[:-12], "cut short"),
        (gzip.compress(b"case,activity\n" + b"\n" * 30_000_000), "unpacks to over"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(content, cause):
    with pytest.raises(InvalidLogError, match=r"^log\.csv: ") as refusal:
        read_log(saved(content))
    assert cause in str(refusal.value)


def test_xes_never_reads_another_file(tmp_path):
    saved('<event><string key="concept:name" value="private"/></event>', "other.xml")
    text = f'<!DOCTYPE log [<!ENTITY a SYSTEM "{tmp_path}/other.xml">]><log><trace>&a;</trace></log>'
    with pytest.raises(InvalidLogError, match="entities"):
        read_log(saved(text, "log.xes"))


def test_an_endless_trace_is_refused(monkeypatch):
    monkeypatch.setattr(xes, "MAX_TRACE_BYTES", 100_000)
    assert len(read_log(saved(xes_of(*["ab"] * 3000), "log.xes"))) == 3000
    with pytest.raises(InvalidLogError, match="one trace takes"):
        read_log(saved(xes_of("ab" * 3000), "log.xes"))


def test_a_trace_of_countless_small_tags_is_refused(monkeypatch):
    monkeypatch.setattr(xes, "MAX_TRACE_TAGS", 1000)
    with pytest.raises(InvalidLogError, match="1,000 tags"):
        read_log(saved(f"<log><trace>{'<a/>' * 50_000}</trace></log>", "log.xes"))


def test_names_that_only_look_different_to_a_computer_are_one():
    names = ["caf\xe9 au lait", "cafe\u0301 au lait", "\uff43af\xe9\xa0au lait"]
    table = "case,activity\n" + "".join(f"1,{name}\n" for name in names)
    for file in saved(table), saved(xes_of(names), "log.xes"):
        (trace,) = read_log(file).traces()
        assert len(trace) == 3
        assert len(set(trace)) == 1


def test_bytes_of_an_unknown_encoding_never_merge_activities():
    assert len(read_log(saved(b"case,activity\n1,\x81\n1,\x8d\n")).activities) == 2


def test_traces_that_share_a_name_stay_apart():
    log = read_log(saved(xes_of("ab", "", "c"), "log.xes"))
    assert log == Log.from_traces(["ab", "", "c"], ["same", "same (2)", "same (3)"])


def test_other_xes_keys_can_be_named():
    write_xes(LOG.to_frame().assign(who=list("uvwxyz"), step=[2, 1, 3, 1, 2, 1]), Path("log.xes"))
    assert read_log("log.xes", activity="who", timestamp="step").traces() == [
        ("v", "u"),
        tuple("xyw"),
        ("z",),
    ]


@pytest.mark.parametrize(
    ("name", "cases", "events"),
    [
        ("running-example.xes", 6, 42),
        ("roadtraffic100traces.xes", 100, 390),
        ("a12f0n00.xes.gz", 1000, 6186),
        ("sepsis.xes.gz", 1050, 15214),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_public_xes_is_read_as_pm4py_reads_it(public, name, cases, events):
    import pm4py

    path = public / "logs" / name
    log = read_log(path)
    assert (len(log), len(log.events)) == (cases, events)
    theirs = pm4py.read_xes(str(path), variant="iterparse", show_progress_bar=False)
    assert log == Log.from_frame(theirs[[CASE, ACTIVITY]])


@pytest.mark.parametrize("name", ["running-example.csv", "running_example_semicolon.csv"])
def test_public_csv_equals_its_xes(public, name):
    assert read_log(public / "logs" / name) == read_log(public / "logs" / "running-example.xes")


def test_an_event_without_a_name_is_pointed_to(data):
    with pytest.raises(
        InvalidLogError, match=r"event 2 of trace 'c0', in line 3, has no name .*'org:resource'"
    ):
        read_log(data / "logs" / "event_without_name.xes")


@pytest.mark.parametrize("name", ["log.xes", "log.csv", "log.xes.gz"])
def test_a_web_page_is_called_one(data, name):
    with pytest.raises(InvalidLogError, match="it is a web page"):
        read_log(saved((data / "logs" / "web_page.xes").read_bytes(), name))


def test_xes_values_are_spelt_as_java_reads_them():
    times = ["2024-01-03 15:00:00.123456789", "2024-01-03 15:00:00.000004", "1900-01-03 15:00:00.0"]
    frame = pd.DataFrame({CASE: "c", "x": [float("inf"), float("-inf"), 0.5], "t": pd.to_datetime(times)})
    write_xes(frame.assign(t=frame["t"].dt.tz_localize("Europe/Paris")), Path("log.xes"))
    assert re.findall('key="[xt]" value="(.*)"', Path("log.xes").read_text()) == [
        *("Infinity", "2024-01-03T15:00:00.123+01:00"),
        *("-Infinity", "2024-01-03T15:00:00+01:00"),
        *("0.5", "1900-01-03T14:50:39+00:00"),
    ]
