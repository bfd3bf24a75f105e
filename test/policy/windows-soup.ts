// Lines made of random pieces of PowerShell and cmd. They are data: never run one.
import fc from "fast-check";

export const PIECES: string[] = [
  ..."( ) $( @( @{ { } [ ] ' \" ` ; | && || & , . .. :: = + - ! ? : # <# #> > >> 2> 2>&1 *> < % ^ \\ / * ~ -- --% @ $".split(
    " ",
  ),
  ..."$a $_ ${a} $env:B %A% 1 0x1 a b.txt 'c d' \"e$a\" [int] -x -x: -eq -not .Name .Trim() \u2013x \u201C \u2019".split(
    " ",
  ),
  ..."if else foreach for in do while try catch switch function return exit rem call exist gc ri git echo iex cmd /c".split(
    " ",
  ),
  "\n",
  "\r",
  "`\n",
  "@'\n",
  "\n'@",
  '@"\n',
  '\n"@',
];

export const piece: fc.Arbitrary<string> = fc.constantFrom(...PIECES);

export function soup(most: number): fc.Arbitrary<string> {
  return fc
    .array(fc.tuple(piece, fc.constantFrom("", " ", " ")), { minLength: 1, maxLength: most, size: "max" })
    .map((pieces) => pieces.flat().join(""));
}
