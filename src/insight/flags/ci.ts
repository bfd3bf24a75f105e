import { nameOf } from "../../history/path.ts";
import {
  type Changed,
  changedOn,
  keyOf,
  type Mark,
  newMarks,
  NO_SIGNS,
  type Side,
  type Signs,
} from "./signs.ts";
import { keyAt, plainLine, sourceOf } from "./source.ts";

const CI_FILE =
  /(^|\/)(\.github\/(workflows|actions)\/.*\.ya?ml|\.(circleci|buildkite|gitea|forgejo|woodpecker|gitlab)\/.*\.ya?ml|\.?(gitlab-ci|travis|drone|appveyor|cirrus|woodpecker|azure-pipelines[^/]*|bitbucket-pipelines)\.ya?ml|Jenkinsfile|\.?ci\/([^./]+|.*\.(sh|ya?ml)))$/;

/** A setting that lets a step fail, or keeps it from running. */
const SETTING =
  /^[\s-]*(?:((?:continue-on-error|continueOnError|allow_failure|soft_fail|ignore_failure):\s*(?:true|\$\{\{\s?true\s?\}\})|if:\s*(?:false|\$\{\{\s?false\s?\}\})|failure:\s*ignore|allow_failures:)\s*$|(catchError)\s?[({])/;

/** The end of a command that hides how it went. */
const SWALLOWED = /(\|\|\s?(?:true|:|exit 0|echo)|;\s?exit 0|--exit-zero)(?=["';)\s]|$)(?!.*\bexit [1-9])/;

/** `rm -f x || true` is everyday shell. These are the commands whose failure is the point of a pipeline. */
const CHECK =
  /(?<![\w./$-])(?:(?:npm|pnpm|yarn|bun|deno|cargo|go|make|gradlew?|mvnw?|dotnet|swift|rake|composer|just|mix)(?: [\w+=./-]+){0,4}? (?:test|lint|check|typecheck|type-check|build|vet|clippy|verify|audit|e2e)|pytest|tox|nox|jest|vitest|mocha|playwright test|rspec|phpunit|phpstan|ctest|tsc|mypy|pyright|eslint|oxlint|ruff|flake8|pylint|rubocop|golangci-lint|shellcheck|unittest)\b|\.\/(?:gradlew|mvnw|\S*(?:test|lint|check)\S*)/;
const FETCHING = /\b(install|uninstall|add|echo|rm|which|command -v|pkill|--version)\b/;

/** Steps of a pipeline, and a package's checking scripts, that can no longer fail. */
export function ciSigns(file: Changed): Signs {
  const isManifest = nameOf(file.path) === "package.json";
  if (!isManifest && !CI_FILE.test(file.path)) return NO_SIGNS;
  const removed = new Set(
    Array.from(changedOn(file, "before"), (index) => keyOf(plainLine(file.before[index]))),
  );
  const marksOn = (side: Side): Mark[] =>
    [...changedOn(file, side)].flatMap((index) => {
      const { text, comments } = sourceOf(file, side, "shell");
      const whole = text[index] ?? "";
      const line = comments.has(index) ? whole.replace(/(^|\s)#.*/, "") : whole;
      const setting = SETTING.exec(line)?.slice(1).find(Boolean);
      const swallowed = /^[\s-]*(name:|\/\/)/.test(line) ? null : SWALLOWED.exec(line);
      const command = line.slice(0, swallowed?.index);
      const last = command.split(/&&|;/).at(-1) ?? "";
      const matters =
        (CHECK.test(last) && !FETCHING.test(last)) ||
        (isManifest
          ? /^\s*"(test|lint|check|typecheck)[\w:-]*"/.test(command)
          : removed.has(keyOf(command)) && !FETCHING.test(last));
      const name = setting ?? (swallowed && matters ? swallowed[1] : undefined);
      if (name === undefined) return [];
      return {
        kind: "ci-cannot-fail",
        what: "A step can no longer fail",
        name,
        index,
        key: keyAt(text, index, Boolean(setting)),
      };
    });
  return newMarks(file, marksOn);
}
