"""Steps over the options that stand between a program and its subcommand, or what it launches."""

from legendary_engine.base.word_sets import word_set

_LONG_WITH_VALUES = word_set("""
    --add-host --arg-file --cd --chdir --config --context --cwd --delimiter --dir --directory
    --distribution --endpoint-url --entrypoint --env --env-file --extra --file --filter --from
    --git-dir --group --host --index --interval --jobs --justfile --kill-after --kube-context
    --kubeconfig --label --manifest-path --max-args --max-procs --mount --name --namespace --network
    --output --package --platform --prefix --profile --project --project-directory --project-name
    --publish --python --region --repo --signal --taskfile --unset --volume --volumes-from
    --with --with-editable --with-requirements --work-tree --workdir --workspace
""")
_SHORT_WITH_VALUES = {
    "sh": "oO", "sudo": "ugC", "doas": "uC", "env": "uC", "time": "fo", "timeout": "sk",
    "gtimeout": "sk", "nice": "n", "watch": "n", "flock": "wE", "xargs": "IanPLdE", "wsl": "du",
    "ssh": "iploFJLRD", "dotenv": "ecv", "git": "Cc", "gh": "R", "make": "CfI", "just": "fd",
    "task": "dt", "kubectl": "n", "helm": "n", "docker": "euwvpfHl", "podman": "euwvpfHl",
    "npm": "wC", "pnpm": "CF", "npx": "p", "uv": "p", "uvx": "p", "conda": "np", "poetry": "CP",
    "pixi": "e", "python": "WX", "node": "r", "ruby": "Ir", "perl": "I",
}  # fmt: skip
"""By program, since one letter means different things: `make -f FILE`, but `rm -f`."""


def from_first_operand(program: str, arguments: list[str]) -> list[str]:
    """The arguments from the first that is neither an option nor an option's value."""
    letters, at = _SHORT_WITH_VALUES.get(program, ""), 0
    while at < len(arguments) and (word := arguments[at]).startswith(("-", "+")):
        word = "-u" if word == "--user" else word  # it takes no value in `systemctl --user`
        is_short = len(word) == 2 or (program == "sh" and word[:2] != "--")  # `-euo pipefail`
        at += 2 if word in _LONG_WITH_VALUES or (is_short and word[-1] in letters) else 1
    return arguments[at:]
