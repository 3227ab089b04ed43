# shellcheck shell=sh disable=SC2154
# A fake compiler made of shell builtins, which each command of a generated project sources.
#
# A file's first word is a number; a source's further words are the headers that it includes.
# An output's number depends on all that was read, so a stale output shows in its content.
# The caller sets name, flag, mode, lazy and includes; see rules.ninja.

# Waits until the file system's clock has moved on. No two events share a time then,
# so no comparison of times depends on where a clock tick happened to fall.
tick() {
  echo >"$PWD.then"
  until echo >"$PWD.now" && [ "$PWD.now" -nt "$PWD.then" ]; do :; done
}

absorb() {
  number=0 words=
  [ -f "$1" ] && read -r number words <"$1"
  sum=$(((sum * 31 + number) % 9973))
}

# A lazy edge leaves an output alone if it would not change, and has few values so that is common.
produce() {
  value=$sum
  if [ -n "$lazy" ]; then
    value=$((sum % 2))
    [ -f "$1" ] && read -r old _ <"$1" && [ "$old" = $value ] && return
  fi
  echo $value >"$1"
  tick
}

# The file NAME.fails holds an exit code, and whether to fail before or after writing.
fail_if() {
  [ -f "$name.fails" ] && read -r code moment <"$name.fails" && [ "$moment" = "$1" ] || return 0
  echo "$name fails $1" >&2
  exit "$code"
}

# read_inputs FILE...
read_inputs() {
  tick
  echo "$name" >>ran
  fail_if early
  sum=$flag
  for file; do
    absorb "$file"
    includes="$includes $words"
  done
  found=
  [ -n "$mode" ] && for file in $includes; do
    absorb "$file"
    [ -f "$file" ] && found="$found $file"
  done
}

# write_outputs FILE...
write_outputs() {
  for file; do produce "$file"; done
  case $mode in
    depfile | gcc) echo "$1:$found" >"$name.d" ;;
    msvc) for file in $found; do echo "Note: including file: $file"; done ;;
  esac
  [ $((flag % 4)) = 0 ] && echo "$name remarks"
  fail_if late
}

# copy FROM TO
copy() {
  tick
  echo "copy $1" >>ran
  while IFS= read -r line; do printf '%s\n' "$line"; done <"$1" >"$2"
  tick
}
