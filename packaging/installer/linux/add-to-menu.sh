#!/bin/sh
# Puts this folder's Wattwalk in the current user's menu, and has it open .wattwalk files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"

cat >"$data/applications/wattwalk.desktop" <<END
[Desktop Entry]
Type=Application
Name=Wattwalk
Comment=Airtightness, benchmarks, faults and baselines for energy auditors
Exec="$here/wattwalk" %f
Icon=$here/wattwalk.svg
MimeType=application/x-wattwalk;
Categories=Science;Engineering;
END

cat >"$data/mime/packages/wattwalk.xml" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wattwalk">
    <comment>Wattwalk job</comment>
    <glob pattern="*.wattwalk"/>
  </mime-type>
</mime-info>
END

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
