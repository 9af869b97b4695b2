# Installs the working folder's files for one user, which needs no administrator.
Target amd64-unicode
!include MUI2.nsh
Name Wakelab
OutFile "${output}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Wakelab"

!define entry "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wakelab"
!define MUI_ICON "${icon}"
!define MUI_WELCOMEPAGE_TEXT "This installs Wakelab ${version}, a wind tunnel for learning fluid mechanics. \
It is installed for you alone, so it needs no administrator."
!define MUI_FINISHPAGE_RUN "$INSTDIR\wakelab.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
  SetOutPath $INSTDIR
  File /r *
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${entry}" DisplayName Wakelab
  WriteRegStr HKCU "${entry}" DisplayVersion "${version}"
  WriteRegStr HKCU "${entry}" DisplayIcon "$INSTDIR\wakelab.exe"
  WriteRegStr HKCU "${entry}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${entry}" NoModify 1
  WriteRegDWORD HKCU "${entry}" NoRepair 1

  # The shortcuts start here, so this is where recordings go.
  SetOutPath $DOCUMENTS
  CreateShortcut "$SMPROGRAMS\Wakelab.lnk" "$INSTDIR\wakelab.exe"
  CreateShortcut "$SMPROGRAMS\Wakelab commands.lnk" "$SYSDIR\cmd.exe" '/k path "$INSTDIR";%PATH%'
SectionEnd

# The user's settings and lessons stay.
Section Uninstall
  Delete "$SMPROGRAMS\Wakelab.lnk"
  Delete "$SMPROGRAMS\Wakelab commands.lnk"
  DeleteRegKey HKCU "${entry}"
  Delete "$INSTDIR\wakelab.exe"
  Delete "$INSTDIR\wakelab.com"
  Delete "$INSTDIR\ffmpeg.exe"
  Delete "$INSTDIR\README.md"
  Delete "$INSTDIR\CHANGELOG.md"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$INSTDIR\docs"
  RMDir /r "$INSTDIR\licences"
  RMDir $INSTDIR
  RMDir /r "$LOCALAPPDATA\wakelab\cache"
SectionEnd
