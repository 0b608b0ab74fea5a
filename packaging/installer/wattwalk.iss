; The Windows installer, for Inno Setup 6. build.py defines Version, Name, Build and Dist.

[Setup]
AppId=Wattwalk
AppName=Wattwalk
AppVersion={#Version}
DefaultDirName={autopf}\Wattwalk
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog commandline
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile={#Build}\wattwalk.ico
UninstallDisplayIcon={app}\wattwalk.exe
OutputDir={#Dist}
OutputBaseFilename={#Name}
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An upgrade must not leave libraries of the release before.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Dist}\Wattwalk\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Wattwalk"; Filename: "{app}\wattwalk.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.wattwalk"; ValueType: string; ValueData: "Wattwalk.Job"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Wattwalk.Job"; ValueType: string; ValueData: "Wattwalk job"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Wattwalk.Job\DefaultIcon"; ValueType: string; ValueData: "{app}\wattwalk.exe,0"
Root: HKA; Subkey: "Software\Classes\Wattwalk.Job\shell\open\command"; ValueType: string; ValueData: """{app}\wattwalk.exe"" ""%1"""

[Run]
Filename: "{app}\wattwalk.exe"; Description: "Open Wattwalk"; Flags: nowait postinstall skipifsilent
