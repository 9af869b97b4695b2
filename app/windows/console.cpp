// wakelab.com. A shell prefers it to wakelab.exe, and waits for it, as it does for no program that
// has a window. It only starts that one, and passes on its exit status.
#include <windows.h>

#include <cstdio>
#include <string>

int main() {
  std::wstring program(32768, 0);
  program.resize(GetModuleFileNameW(nullptr, program.data(), program.size()));
  program.replace(program.size() - 3, 3, L"exe");
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  // Ctrl-C is for the other to act on.
  SetConsoleCtrlHandler([](DWORD event) -> BOOL { return event < CTRL_CLOSE_EVENT; }, TRUE);
  PROCESS_INFORMATION child{};
  DWORD status = 1;
  if (CreateProcessW(program.c_str(), GetCommandLineW(), nullptr, nullptr, TRUE, 0, nullptr,
                     nullptr, &start, &child) == 0) {
    std::fputs("wakelab: cannot start wakelab.exe, which must be in the same folder.\n", stderr);
    return 1;
  }
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return static_cast<int>(status);
}
