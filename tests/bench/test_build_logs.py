from bench import build_logs
from bench.harness import Settings
from tests.support import BIN

LOG = """\
$ ./fetch\r
error: mirror is slow\r
The command "./fetch" exited with 0.\r
\x1b[0K$ pytest\r
\x1b[31mKeyError: 'region'\x1b[0m\r
The command "pytest" exited with 1.\r
"""
EXAMPLE = """\
<ExampleDataOfString><InputPath>{}</InputPath><Output>{}</Output></ExampleDataOfString>"""


def test_picks_are_scored_against_the_marked_text(tmp_path):
    folder = tmp_path / build_logs.FOLDER
    (marks := folder / "example-sets" / "BuildFailureReason").mkdir(parents=True)
    (folder / "samples").mkdir()
    (folder / "samples" / "1.log").write_bytes(LOG.encode())
    examples = [("1.log", "&#x1B;[31mKeyError: 'region'"), ("1.log", "region"), ("gone.log", "x")]
    (marks / "a.xml").write_text(f"<a>{''.join(EXAMPLE.format(*each) for each in examples)}</a>")
    (table,) = build_logs.run(Settings(BIN, tmp_path, data=tmp_path))
    assert table.rows[0] == ["Failing step", "1/2 (50.0%)", "1/2 (50.0%)", "0/2 (0.0%)"]
