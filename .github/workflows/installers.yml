name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Both builds that have been tried were made on Debian 12, so they are made there here too.
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      QT_QPA_PLATFORM: offscreen
    steps:
      - uses: actions/checkout@v6
      - run: >-
          apt-get update && apt-get install -y --no-install-recommends python3-venv libpython3.11
          binutils fonts-dejavu-core libcups2 libdbus-1-3 libegl1 libfontconfig1 libgl1
          libglib2.0-0 libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0
          libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-util1 libxcb-xkb1
      - run: python3 -m venv .venv && .venv/bin/pip install -e ".[installer]"
      - run: .venv/bin/python packaging/installer/build.py
      - uses: actions/upload-artifact@v6
        with: { name: linux, path: dist/Wattwalk-*, if-no-files-found: error }

  windows:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      XDG_CACHE_HOME: /root/.cache
    steps:
      - uses: actions/checkout@v6
      - run: >-
          apt-get update && apt-get install -y --no-install-recommends python3-pip bzip2
          ca-certificates wine wine64 nsis binutils-mingw-w64-x86-64 xvfb xauth fonts-dejavu-core
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: xvfb-run -a python3 packaging/installer/windows.py
      - uses: actions/upload-artifact@v6
        with: { name: windows, path: dist/Wattwalk-*, if-no-files-found: error }

  on-windows-itself:
    needs: windows
    runs-on: windows-latest
    steps:
      - uses: actions/download-artifact@v7
        with: { name: windows }
      - run: |
          $programs = "$env:LOCALAPPDATA\Programs\Wattwalk"
          Start-Process (Get-Item Wattwalk-*.exe).FullName /S -Wait
          $test = Start-Process "$programs\wattwalk.exe" "--self-test outcome" -Wait -PassThru
          Get-Content outcome\self-test.txt
          if ($test.ExitCode) { throw "The self-test failed." }
          Start-Process "$programs\uninstall.exe" /S -Wait
          if (Test-Path "$programs\_internal") { throw "The programs were not removed." }

  macos:
    runs-on: macos-latest
    env:
      QT_QPA_PLATFORM: offscreen
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: brew install libomp
      - run: pip install -e ".[installer]"
      - run: python packaging/installer/build.py
      - uses: actions/upload-artifact@v6
        with: { name: macos, path: dist/Wattwalk-*, if-no-files-found: error }
