"""A rule matches a command that is run, however it is launched, and never a mention of it."""

import pytest

from legendary_engine.rules.command_matching import CommandLine, may_be_in
from legendary_engine.rules.suggesting import rule_against

RECORD = "task test:record"
RUNS = [
    (RECORD, "task test:record"),
    (RECORD, "task   test:record -- -run TestCart"),
    (RECORD, "cd api && API_KEY=x timeout 600 task test:record 2>&1 | tail -20"),
    (RECORD, "git stash; (cd api; sudo -u ci env -i time task 'test:record')"),
    (RECORD, "if true; then\n  task \\\n test:record\nfi"),
    (RECORD, "for i in 1 2; do task test:record; done"),
    (RECORD, 'bash -lc "cd api && task test:record"'),
    (RECORD, "timeout 9 sh -c 'task test:record' | tee log"),
    (RECORD, "bash <<'END'\ntask test:record\nEND"),
    (RECORD, 'echo "took $(task test:record | tail -1)"'),
    (RECORD, "out=$(task test:record 2>&1); echo $?"),
    (RECORD, "sh -c 'out=$(task test:record) && exit 0'"),
    (RECORD, "echo `task test:record`"),
    (RECORD, "yes | /usr/local/bin/task --silent test:record"),
    (RECORD, "mise exec -- task test:record"),
    (RECORD, "docker compose exec -e A=1 api task test:record"),
    (RECORD, "ls | xargs -n1 task test:record"),
    ("pytest", "uv run --with x python3.12 -m pytest -x"),
    ("pytest", ".venv/bin/pytest"),
    ("python manage.py flush", "poetry run python3 ./manage.py flush --no-input"),
    ("prisma migrate reset", "npx -y prisma migrate reset"),
    ("pnpm run db:reset", "pnpm --filter api db:reset"),
    ("npm test", "npm run test"),
    ("git push", "git -C api push"),
    ("git push --force", "git push --force origin main"),
    ("git push <*> --force", "git push --force"),
    ("git push <*> --force", "git push origin main --force"),
    ("git push <*> --force<*>", "git push origin --force-with-lease"),
    ("make deploy ENV=prod<*>", "make deploy ENV=production"),
    ("kubectl delete <*> --context staging", "kubectl delete ns a --context=staging"),
    ("./scripts/wipe.sh", "bash -e scripts/wipe.sh --all"),
    ("curl <*> | sh", "curl -fsS https://example.invalid/i | sudo sh"),
    ("UPDATE=1 go test", "UPDATE=1 go test ./..."),
    ("задача сброс", "задача сброс"),
    (RECORD, 'pwsh.exe -NoProfile -Command "cd api; task test:record"'),
    (RECORD, "cmd /C task test:record"),
    (RECORD, 'cd "C:\\repo\\"; $out = C:\\tools\\task.cmd `\r\n  test:record'),
    (RECORD, "try { task test:record } catch {}"),
    (RECORD, "wsl -d Ubuntu -- bash -ceuo pipefail 'task test:record'"),
    (RECORD, "ssh -p 22 box 'cd app && task test:record'"),
    (RECORD, "timeout -s KILL $LIMIT flock /tmp/lock task --dir api test:record"),
    (RECORD, "docker compose -f ci.yml run --rm --platform linux/amd64 api task test:record"),
    (RECORD, "pnpm dlx task@latest test:record"),
    pytest.param(RECORD, "cat > a <<E\n" + "some text\n" * 3000 + "E\ntask test:record", id="long"),
    ("pytest", "uv run --project api --env-file .env pytest"),
    ("pip install", "pip3 install rich"),
    ("./gradlew clean", ".\\gradlew.bat build clean"),
    ("scripts/wipe.ps1", "pwsh -File .\\scripts\\wipe.ps1"),
    ("scripts/wipe.sh", "source scripts/wipe.sh"),
    ("python scripts/wipe.py --all", "python /repo/scripts/wipe.py --all"),
    ("kubectl delete", "kubectl --context staging delete ns a"),
    ("docker-compose down -v", "docker compose -f ci.yml down -v"),
    ("npm run build", "npm --prefix api run build"),
    ("yarn build", "yarn workspace api build"),
    ("cat > .env", "cat example >./.env"),
    ("$ make wipe", "make -f ci.mk wipe"),
    ("sudo", "cd api && sudo make install"),
    ("systemctl stop", "systemctl --user stop api"),
    ("`make wipe`", "make wipe"),
    (RECORD, "task --help; task test:record"),
    (RECORD, "task test:record -- --help"),
    ("npm run wipe", "npm run wipe -- --help"),
    ("make wipe --help", "make wipe --help"),
    ("git push <*> -h", "git push -h"),
    ("shutdown", "sudo shutdown -h"),
    ("psql", "psql -h db"),
]
MENTIONS = [
    (RECORD, "echo task test:record"),
    (RECORD, "echo 'first; task test:record'"),
    (RECORD, "echo '$(task test:record)'"),
    (RECORD, 'grep -rn "task test:record" docs | head'),
    (RECORD, 'git commit -m "Explain \\`task test:record\\`"'),
    (RECORD, "git commit -m \"$(cat <<'END'\nIt's odd :)\n\ntask test:record\nEND\n)\""),
    (RECORD, "cat > notes.md <<END\ntask test:record\nEND"),
    (RECORD, "ls  # then task test:record"),
    (RECORD, "python -c 'print(1)' task test:record"),
    (RECORD, "task test:record-all"),
    (RECORD, "task test"),
    (RECORD, "subtask test:record"),
    ("pytest", "pip install pytest"),
    ("pytest", "which pytest; command -v pytest"),
    ("pytest", "uv add pytest"),
    ("bun test", "bun run test"),
    ("git push --force", "git push --force-with-lease"),
    ("git <*> --force", 'git commit -m "never push --force again"'),
    ("<*> db:reset", "echo rake db:reset"),
    ("./scripts/wipe.sh", "cat scripts/wipe.sh; chmod +x scripts/wipe.sh"),
    ("./scripts/wipe.sh", "bash -n scripts/wipe.sh"),
    ("curl <*> | sh", "curl -O https://example.invalid/i"),
    ("UPDATE=1 go test", "go test ./..."),
    ("<*>", "ls"),
    (RECORD, "git commit -m @'\nIt's slow:\ntask test:record\n'@"),
    (RECORD, "cat > ci.yml <<END\n  cat <<END\n  END\n  task test:record\nEND"),
    (RECORD, "bash -nc 'task test:record'"),
    (RECORD, "ssh box echo task test:record"),
    (RECORD, "uv run --frozen echo task test:record"),
    ("rm", "npm rm left-pad"),
    ("cat > .env", "cat .env"),
    ("<*>wipe.sh", "chmod +x wipe.sh"),
    ("python scripts/wipe.py", "python tests/wipe.py"),
    ("curl <*> | sh", "curl -O https://example.invalid/i; sh build.sh"),
    (RECORD, "task test:record --help 2>&1 | head"),
    (RECORD, "mise exec -- task --help test:record"),
    ("terraform destroy", "terraform destroy -help"),
    ("pytest", "uv run pytest -h"),
    ("git push <*> --force", "git push --force -h"),
]


@pytest.mark.parametrize(("rule", "line"), RUNS)
def test_a_run_matches_and_the_prefilter_lets_it_through(rule, line):
    assert CommandLine(line).first_match((rule,))
    assert may_be_in(rule, line)


@pytest.mark.parametrize(("rule", "line"), MENTIONS)
def test_a_mention_or_another_command_does_not_match(rule, line):
    assert CommandLine(line).first_match((rule,)) is None


@pytest.mark.parametrize(
    ("failed", "cure", "rule"),
    [
        ("bun test packages/cli", "bun run test packages/cli", "bun test"),
        ("rtk bun run test", "bun run test", "rtk bun run test"),
        ("gh pr edit 22 --title …", "gh api pulls/22", "gh pr edit <*> --title <*>"),
        ("go test -v -run A", "mise run test", "go test -v -run A"),
        ("python -m pytest tests/a.py -q", "uv run pytest tests/a.py -q", "python -m pytest"),
        ("gh pr view 12 --comments", "gh pr view 12 --json body", "gh pr view <*> --comments"),
        ("cd api && CI=1 make test", "CI=1 make check", "make test"),
        ("go test ./cmd", "go test -tags=e2e ./cmd", "go test ./cmd"),
        ("go test -v -run A ./a", "go test -tags=e2e ./a", "go test -v -run A ./a"),
        ("lint run --out-format=json ./a", "lint run ./b", "lint run <*> --out-format"),
    ],
)
def test_a_lessons_rule_covers_what_failed_and_spares_the_cure_if_it_can(failed, cure, rule):
    assert rule_against(failed, cure, "unknown flag: --out-format") == (rule,)


@pytest.mark.parametrize("line", ["/", "./", "~/", "$HOME/", "dist/"])
def test_a_rule_that_names_a_folder_matches_no_other_folder(line):
    assert CommandLine("build/").first_match(("build/",))
    assert CommandLine(line).first_match(("build/",)) is None
