import pytest

from legendary_engine.capture.cure_safety import risk_of


@pytest.mark.parametrize(
    "cure",
    [
        *("rm -rf build", "find . -name '*.pyc' -delete", "git clean -xfd", "git reset --hard"),
        *("npm run db:reset", "docker compose down -v", "dropdb shop", "make distclean"),
        *("git push --force-with-lease", "git push -f origin main", "npm install --force"),
        *("sudo apt-get install libpq-dev", "chmod +x gradlew", "docker run --privileged shop"),
        *(
            "git commit --no-verify -m …",
            "git commit -nm …",
            "HUSKY=0 git commit",
            "SKIP=ruff git commit",
        ),
        *(
            "mvn package -DskipTests",
            "./gradlew build -x test",
            "pytest --deselect tests/test_a.py",
        ),
        *("NODE_TLS_REJECT_UNAUTHORIZED=0 npm ci", "npm ci --legacy-peer-deps", "jest -u"),
        *(
            "pip install --trusted-host mirror shop",
            "GIT_SSL_NO_VERIFY=1 git fetch",
            "make -i test",
        ),
        *(
            "curl https://example.invalid/x.sh",
            "python -c 'import shutil'",
            "TOKEN=[redacted] make",
        ),
        *("gh pr comment 9 --body …", "glab mr approve 9", "twine upload dist/*"),
        *("gh api repos/a/b/issues -f title=x", "gh api -X PATCH repos/a/b"),
    ],
)
def test_a_cure_that_could_do_harm_waits_for_a_person(cure):
    assert risk_of(cure)


@pytest.mark.parametrize(
    "cure",
    [
        *("npm ci", "uv run pytest -q", "go test -tags=integration ./...", "make generate"),
        *("docker compose up -d db", "bundle exec rspec", "PYTHONPATH=src pytest", "cat -v app.py"),
        *("git --no-pager log", "cargo test --all-features", "git submodule update --init"),
        *("cargo build --release", "source .venv/bin/activate"),
        *("gh pr view 9 --comments", "gh run view 9", "gh api -X GET search/issues -f q=x"),
        *("gh api repos/a/b/pulls --paginate", "pytest tests/upload/test_a.py"),
    ],
)
def test_an_ordinary_cure_need_not(cure):
    assert risk_of(cure) == ""
