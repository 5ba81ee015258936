import pytest
from hypothesis import given
from hypothesis import strategies as st

from fonn.shell import powershell
from fonn.shell.intent import read_intent

READS = [
    "Get-Content out.log",
    "GET-CONTENT -Path .\\logs\\out.log -Tail 200",
    "gc out.log | Select-Object -Last 50",
    "type logs\\out.log",
    "TYPE out.log 2>&1",
    "Select-String -Path *.log -Pattern PASSED",
    "sls PASSED out.log",
    "findstr /s PASSED *.log",
    "dir",
    "Get-ChildItem -Recurse | Format-Table Name",
    "gci -r | % { $_.FullName }",
    "pytest -v | Select-String PASSED",
    "pytest -v 2>&1 | Where-Object { $_ -match 'PASSED' }",
    "pytest -v | select -Unique",
    "rg.exe PASSED",
    "C:\\tools\\rg.exe PASSED",
    ".\\bin\\JQ.EXE . data.json",
    '& "C:\\Program Files\\Git\\cmd\\git.exe" diff',
    "& 'C:\\Program Files\\Git\\usr\\bin\\cat.exe' out.log",
    "cd C:\\shop\\; Get-Content out.log",
    "Set-Location 'C:\\my shop'; gc 'it''s.log'",
    "Get-Content `\n  my` file.log",
    "(Get-Content out.log)[10..200]",
    "[IO.File]::ReadAllText('out.log')",
    "$text = Get-Content out.log -Raw; $text",
    "Import-Csv rows.csv | ConvertTo-Json",
    "Invoke-RestMethod localhost:8000/items",
    "cmd /c type out.log",
    'powershell.exe -NoProfile -Command "Get-Content out.log"',
    "pwsh -ExecutionPolicy Bypass -c gc out.log",
    "pwsh -EncodedCommand ZwBjACAAeAA=",
    "wsl cat out.log",
]


@pytest.mark.parametrize(
    "command",
    [
        *READS,
        "foreach ($file in Get-ChildItem *.log) { Get-Content $file }",
        'if (Test-Path out.log) { type out.log } else { "none" }',
        '$text = gc out.log; Write-Output "log: $text"',
        'Write-Host "$(Get-Content out.log)"',
        "echo (gc out.log)",
        "Get-Content 'unclosed",
    ],
)
def test_reads(command):
    assert read_intent(command, "powershell").read


@pytest.mark.parametrize("command", READS)
def test_a_read_is_safe_where_the_shell_is_not_known(command):
    assert read_intent(command).read


@pytest.mark.parametrize(
    "command",
    [
        "pytest -v",
        "npm.cmd test 2>&1 | Select-Object -Last 50",
        "dotnet test *>&1 | select -First 400 | Out-String",
        ".\\gradlew.bat test",
        ".\\test.ps1",
        ".\\Get-Ready.ps1",
        '& "C:\\Program Files\\Python311\\python.exe" -m pytest tests\\unit',
        "& .\\.venv\\Scripts\\python.exe -m pytest `\r\n  -k 'type or dir'",
        "cd C:\\shop\\; $env:CI = 'true'; npm test; $LASTEXITCODE",
        "Set-Location web && npx jest | Tee-Object run.log",
        'pytest -k "a `"b`" c" # gc out.log',
        "<# type x #> cargo test; if ($LASTEXITCODE -ne 0) { exit 1 }",
        'Write-Host "Testing"; go test ./...; Write-Host "exit: $LASTEXITCODE"',
        "@'\ndef test(): pass\n'@ | Set-Content t.py; pytest t.py",
        "pytest -v *> out.log; Get-Content .\\out.log -Tail 200",
        "pytest -v 2>&1 | Out-File out.log; gc out.log",
        "New-Item -ItemType Directory build | Out-Null; cmake --build build",
        'cmd /c "npm test 2>&1"',
        "pwsh -File ci.ps1",
    ],
)
def test_runs(command):
    intent = read_intent(command, "powershell")
    assert (intent.read, intent.may_contain_read) == ("", False)


def test_a_read_beside_a_run():
    intent = read_intent("Get-Content a.log -TotalCount 20; pytest", "powershell")
    assert intent.beside_a_view
    assert intent.sources[0].most_lines == 20


def test_opting_out():
    assert read_intent("$env:FONN_MODE = 'off'; pytest", "powershell").opts_out


def test_quotes_and_escapes():
    (command,) = powershell.parse("""& "C:\\a b\\x.exe" 'it''s' "say ""hi`"" a`;b 2>&1 >out""")
    assert command.words == ["C:\\a b\\x.exe", "it's", 'say "hi"', "a;b"]
    assert command.redirects == [("2>&", "1"), (">", "out")]


@given(st.lists(st.sampled_from([*"ab \n'\"\\$`;&|<>(){}#-2@=", "if ", "gc "]), max_size=20).map("".join))
def test_any_command_gives_an_intent(text):
    intent = read_intent(text, "powershell")
    assert intent.read or not text.strip() or powershell.parse(text)
