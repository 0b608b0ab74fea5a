; The Windows installer, for NSIS 3. Run it after build.py, which makes dist/Wattwalk and the
; include that defines VERSION, NAME and KILOBYTES. It installs for the user who runs it, so it
; needs no administrator.

Target amd64-unicode
!include "..\..\build\wattwalk.nsh"
!include LogicLib.nsh
!include MUI2.nsh

!define JOB "Software\Classes\Wattwalk.Job"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wattwalk"

Name Wattwalk
OutFile "..\..\dist\${NAME}.exe"
InstallDir "$LOCALAPPDATA\Programs\Wattwalk"
InstallDirRegKey HKCU "${LISTED}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "Wattwalk ${VERSION}"

!define MUI_ICON "..\..\build\wattwalk.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\wattwalk.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Wattwalk"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets no one write to a program that is running. Going on would leave half a copy.
!macro RequireClosed PROGRAM
  ${Do}
    ${IfNot} ${FileExists} "$INSTDIR\${PROGRAM}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "Wattwalk is open. Save your work, close it and choose Retry." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what is ours: the folder may hold the user's files, or another program's _internal.
!macro RemovePrograms
  !insertmacro RequireClosed wattwalk.exe
  !insertmacro RequireClosed wattwalk-cli.exe
  ${If} ${FileExists} "$INSTDIR\_internal\resources\icons\wattwalk.svg"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\wattwalk.exe"
  Delete "$INSTDIR\wattwalk-cli.exe"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  RMDir /r "$LOCALAPPDATA\Wattwalk\font-list"
!macroend

!macro RefreshExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
  !insertmacro RemovePrograms ; an upgrade must not keep libraries of the release before
  SetOutPath "$INSTDIR"
  File /r "..\..\dist\Wattwalk\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Wattwalk.lnk" "$INSTDIR\wattwalk.exe"

  WriteRegStr HKCU "Software\Classes\.wattwalk" "" Wattwalk.Job
  WriteRegStr HKCU "${JOB}" "" "Wattwalk job"
  WriteRegStr HKCU "${JOB}\DefaultIcon" "" "$INSTDIR\wattwalk.exe,0"
  WriteRegStr HKCU "${JOB}\shell\open\command" "" '"$INSTDIR\wattwalk.exe" "%1"'
  !insertmacro RefreshExplorer

  WriteRegStr HKCU "${LISTED}" DisplayName Wattwalk
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\wattwalk.exe"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

; Jobs, trained models and settings stay.
Section Uninstall
  !insertmacro RemovePrograms
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Wattwalk.lnk"
  DeleteRegKey HKCU "Software\Classes\.wattwalk"
  DeleteRegKey HKCU "${JOB}"
  DeleteRegKey HKCU "${LISTED}"
  !insertmacro RefreshExplorer
SectionEnd
