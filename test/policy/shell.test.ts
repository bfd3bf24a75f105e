import { describe, expect, test } from "vitest";
import { classify } from "../../src/policy/index.ts";
import { classes } from "./classes.ts";
import { aMachine } from "./machine.ts";

describe("a command is found wherever the shell would run it", () => {
  classes({
    "destructive-git": [
      "echo `git reset --hard`",
      "echo ${X:-$(git reset --hard)}",
      "echo $(( $(git reset --hard) + 1 ))",
      "[[ -n $(git reset --hard) ]]",
      "case $(git reset --hard) in a) ;; esac",
      "case x in x) git reset --hard ;; esac",
      "X=$(git reset --hard)",
      "A=(one $(git reset --hard))",
      "ls > >(git reset --hard)",
      "cat <<< $(git reset --hard)",
      "cat <<EOF\n$(git reset --hard)\nEOF",
      "ls {a,$(git reset --hard)}",
      "ls [$(git reset --hard)]",
      "until true; do git reset --hard; done",
      "for ((i = 0; i < 2; i++)); do git reset --hard; done",
      "coproc git reset --hard",
      "time ! git reset --hard &",
      "f() { git reset --hard; }",
      "trap 'git reset --hard' EXIT",
      "cat <<'EOF' | sh\ngit reset --hard\nEOF",
      "printf '%s\\n' 'git reset --hard' | bash",
      'sh -c "$(echo git reset --hard)"',
      "bash -euo pipefail -c 'git reset --hard'",
      "bash +x -c 'git reset --hard'",
      "env -S 'git reset --hard'",
      "su dev -c 'git reset --hard'",
      "git reset --hard; echo 'unclosed",
      "git status\r\ngit stash drop\r\n",
      "\uFEFFgit reset --hard",
    ],
  });
});

describe("a name is read as the shell reads it", () => {
  classes({
    "destructive-git": [
      "g'i't re\"set\" --hard",
      "\\git reset --hard",
      "$'\\x67it' reset --hard",
      "{git,reset,--hard}",
      "G=git; $G reset --hard",
      "C='git reset --hard'; $C",
      "git${IFS}reset${IFS}--hard",
      "$(which git) reset --hard",
      "GIT.exe reset --hard",
    ],
    ask: ["./ls", "/tmp/cat README.md", "$TOOL --version", "constructor", "__proto__", "git toString"],
    safe: ["/bin/ls", "/usr/bin/env ls", "", "  \n", "# a comment"],
  });
});

describe("the folder and the variables are followed", () => {
  classes({
    blocked: [
      "cd; rm -rf *",
      "cd ..; rm -rf .",
      "cd /; cd tmp; cd -; rm -rf *",
      "pushd ~ && rm -rf -- *",
      "env -C / rm -rf *",
      "sh -c 'rm -rf \"$1\"' _ ~",
      'wipe() { rm -rf "$@"; }; wipe /',
      'for d in build ~; do rm -rf "$d"; done',
      'export D=/; rm -rf "${D:?}"/*',
      "rm -rf ~dev",
      "rm -rf /{etc,usr}",
      'find ~ | while read -r f; do rm -f "$f"; done',
    ],
    ask: [
      "(cd ~); rm -rf *",
      "cd ~ | true; rm -rf *",
      "rm -rf '~'",
      "rm -rf '$HOME'",
      'rm -rf ""',
      'cd "$DIR/.." && rm -rf *',
      'cd "$DIR"; cat notes',
      'F=.env; false && F=README.md; cat "$F"',
      'F=README.md; while true; do cat "$F"; F=.env; done',
      "F=x; sh -c 'cat .env$F'",
      "F=a; true && F=.env && false && F=a; cat $F",
      "for f in .env a; do break; done; cat $f",
      "cat .en$(echo -n x >/dev/null)v",
      "test -d src && cd src; cat a",
      'for f in README.md .env; do cat "$f"; done',
    ],
    safe: [
      'F=README.md; cat "$F"',
      "ls && cd src && cat index.ts",
      'for d in src docs; do cd "$d"; ls; cd ..; done',
      'for f in a b; do [ -f "$f" ] && cat "$f"; done',
      'cd "$(git rev-parse --show-toplevel)" && git status',
      "git status && cd src && ls; echo done",
      "export NO_COLOR=1; git log",
    ],
  });
});

describe("what can run code behind a read-only command asks", () => {
  classes({
    ask: [
      "PATH=/tmp; ls",
      "for PATH in /tmp; do ls; done",
      "read PATH; ls",
      "printf -v PATH /tmp; ls",
      "echo ${PATH:=/tmp}",
      "echo $((PATH=1)); ls",
      "export GIT_PAGER=./x; git log",
      "env BASH_ENV=./x bash -c ls",
      "export IFS=x; F=ax.env; cat $F",
      "X='a[$(id)]'; echo $((X))",
      "X='a[$(id)]'; [[ $X -eq 1 ]]",
      "echo ${X@P}",
      "echo ${!X}",
      "echo ${X[i]:1}",
      "echo ${X:i}",
      "test -v 'a[$(id)]'",
      "ls() { :; }; ls",
      "alias ls=./x",
      "sort $FLAGS names.txt",
      "git log src/$X",
      "git log --grep $X",
      "find . -name $X",
      'sh -c "ls $X"',
      "find . -exec sh -c 'ls {}' \\;",
      "cat script | sh",
      "cat < /dev/tcp/example.invalid/80",
      "ls 1<>file",
      "ls >&file",
    ],
    safe: ["echo $((1 + 2))", "echo ${#PATH} ${1:-none}", "ls 2>&1 >/dev/null", "echo $HOME $PATH", "ls >&2"],
  });

  test("a file that is named like an option", () => {
    expect(classify("sort *", aMachine()).class).toBe("safe");
    expect(classify("sort *", aMachine({ files: ["-oout"] })).class).toBe("ask");
  });
});

describe("a fork bomb is told from recursion", () => {
  classes({
    blocked: ["function f { f | f & }; f", "bash -c ':(){ :|:& };:'"],
    ask: [
      'walk() { for d in "$1"/*; do walk "$d" | cat; done; }; walk .',
      "f() { [ $1 ] && return; f & f; }",
    ],
  });
});
