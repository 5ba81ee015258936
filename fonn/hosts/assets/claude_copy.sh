# shellcheck shell=sh
# Copies the output of a Claude Code shell that is ending in failure. Claude Code's own file is open as descriptor 9.
# That file cannot be linked or moved: Claude Code would then refuse to read it.
set -f +e
folder=$1 status=$2 call=$3
PATH=/usr/bin:/bin:$PATH
export LS_BLOCK_SIZE=1

# Claude Code cuts no shorter output, and itself saves no longer one.
shortest=4000 longest=67108864
# A copy must not be what fills the disk.
spare_kilobytes=65536

# shellcheck disable=SC2046
set -- $(ls -Llin /dev/fd/9)
inode=$1 size=$6
[ "$size" -ge "$shortest" ] && [ "$size" -le "$longest" ] || exit

# The descriptor is for writing only. After `exec >log` it is the user's file, which is not found here.
output=$(find "$folder/" -maxdepth 4 -type f -path '*/tasks/*.output' -inum "$inode")
[ -f "$output" ] || exit

free=$(df -Pk "$folder" | sed -n '2s/.* \([0-9][0-9]*\)  *[0-9][0-9]*% .*/\1/p')
[ "$free" -ge "$((spare_kilobytes + size / 1024))" ] || exit

# Under a limit on file size, the write fails and the draft is removed.
trap '' XFSZ
draft=$(mktemp "$folder/fonn-copy.XXXXXXXX") || exit
# A child that the command left running may still be writing.
{ printf '%s\0' "$call" && head -c "$size" "$output"; } >>"$draft" && mv "$draft" "$draft.$status" || rm -f "$draft"
