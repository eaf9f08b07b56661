#!/usr/bin/env bash
# Makes a small paper of the tool's tables and figures, in one column and in two, with pdflatex.
# It fails if anything sticks out of the page, if a table has the wrong number, or if two
# share the anchor of a link.
#
# Usage: scripts/paper.sh CHOMP FOLDER
set -euo pipefail
program=$(realpath "$1")
data=$(realpath "$(dirname "$0")/../data")
mkdir -p "$2" && cd "$2"
chomp() { "$program" --quiet "$@"; }
table() { chomp "${@:3}" --format tabular --label "tab:$1" --caption "$2" -o "$1.tex"; }
known=(--from "$data/openings.csv")

# This one grows with the search, so it is a longtable, which breaks across pages.
chomp rectangles "${known[@]}" --where 'winning_moves > 1' --with moves --columns rows,cols,moves \
  --label tab:several --caption 'The bars with several openings' -o several.tex
table grid 'The openings up to 14×14' openings 14x14 --grid "${known[@]}"
table counts 'Text stays text: 100% of $1 & #2, a_b^c ~ \end{x} < α ≈ 10¹²' \
  rectangles 6x13 8x10 --with moves --where 'winning_moves > 1'
table claims 'Three statements' check 8x13 --only square-opening,hook,three-row-diagonal
table families 'Some families of four rows' families 2x6 --where 'period > 1'
chomp openings 6x13 --where 'winning_moves > 1' --format tabular -o bare.tex
chomp grundy 2x2 -o plain.tex
chomp grundy 2x3 --caption 'Grundy values' --label tab:long -o long.tex

chomp plot position 8x10 -o figure1.pdf
chomp plot position 12,6,5,4,1,1 --poison bottom-left -o figure2.pdf
chomp plot openings 23x23 "${known[@]}" -o figure3.pdf
chomp plot openings "${known[@]}" -o figure4.pdf
chomp plot moves 8x114 --fraction "${known[@]}" -o figure5.pdf
chomp plot moves 3x60 -o figure6.pdf
chomp plot sheet 120 --width 8cm -o figure7.pdf

for columns in onecolumn twocolumn; do
  {
    echo "\\documentclass[$columns]{article}"
    cat <<'LATEX'
\usepackage{array,booktabs,graphicx,longtable}
\usepackage{hyperref}
\begin{document}
\input{grid}\input{counts}\input{claims}\input{families}
\begin{table}\centering\input{bare}\caption{A tabular in the author's own float}\end{table}
Tables \ref{tab:several} and \ref{tab:grid} have the openings.\clearpage
LATEX
    for figure in figure?.pdf; do
      printf '\\begin{figure}[htp]\\centering\\includegraphics{%s}\\caption{A figure}\\end{figure}\n' "$figure"
    done
    printf '%s\n' '\onecolumn\input{several}\input{plain}\input{plain}\clearpage\input{long}' '\end{document}'
  } >"$columns.tex"
  for _ in 1 2; do
    pdflatex -interaction=nonstopmode -halt-on-error "$columns.tex" >/dev/null || { tail -n 30 "$columns.log"; exit 1; }
  done
  if grep -E 'Overfull|Float too large|undefined|Missing character|pdfTeX warning' "$columns.log"; then exit 1; fi
  # Five floats and a longtable come before it, and two longtables that have no caption.
  grep -qF '\newlabel{tab:long}{{7}' "$columns.aux" || { echo "$columns: a table has the wrong number"; exit 1; }
done
