// The console, and other programs.
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <random>
#include <thread>

#include "engine/base/error.hpp"
#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab::system {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr): the C library hands it out as an integer.
HANDLE handle_of(int file) { return reinterpret_cast<HANDLE>(_get_osfhandle(file)); }

bool is_open(FILE* stream) {
  return _fileno(stream) >= 0 && GetFileType(handle_of(_fileno(stream))) != FILE_TYPE_UNKNOWN;
}

/// In milliseconds since the system started; 0 if there has been none.
std::atomic<uint64_t>& first_interrupt() {
  static constinit std::atomic<uint64_t> time = 0;
  return time;
}

/// Beside this program or on the PATH, but not in the working folder. Empty if it is in neither.
std::filesystem::path find_program(const std::filesystem::path& name) {
  const std::filesystem::path folders =
      std::filesystem::path(this_program()).parent_path().string() + ";" +
      environment("PATH").value_or("");
  std::wstring found(32768, 0);
  found.resize(
      SearchPathW(folders.c_str(), name.c_str(), L".exe", found.size(), found.data(), nullptr));
  return found;
}

/// As the C runtime reads it back: backslashes are doubled only before a quote.
std::string in_quotes(const std::string& word) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

/// It goes when it is closed.
int scratch_file() {
  std::error_code shows_on_opening;
  const std::filesystem::path path = std::filesystem::temp_directory_path(shows_on_opening) /
                                     fmt::format("wakelab-{:08x}", std::random_device{}());
  return _wopen(path.c_str(),
                _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_TEMPORARY | _O_SHORT_LIVED,
                _S_IWRITE);
}

/// Up to the last `limit` bytes of a file.
std::string end_of(int file, int64_t limit) {
  std::string text(std::clamp<int64_t>(_filelengthi64(file), 0, limit), 0);
  _lseeki64(file, -std::ssize(text), SEEK_END);
  text.resize(std::max(0, _read(file, text.data(), text.size())));
  return text;
}

}  // namespace

void open_standard_streams() {
  // The program has no console of its own, so that none shows behind its window.
  const bool has_console = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
  for (FILE* stream : {stdout, stderr}) {
    if (!is_open(stream)) std::freopen(has_console ? "CONOUT$" : "NUL", "w+", stream);
  }
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  for (FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(stdout);
    SetConsoleOutputCP(code_page);
  });
  timeBeginPeriod(1);  // or else any sleep takes 16 ms
}

void report_failure(const char* message) {
  // In one piece, since a console may spoil a character that comes in parts.
  std::fputs(fmt::format("wakelab: {}\n", message).c_str(), stderr);
  const bool is_redirected = is_open(stderr) && _isatty(_fileno(stderr)) == 0;
  if (GetConsoleCP() == 0 && !is_redirected) MessageBoxA(nullptr, message, "Wakelab", MB_ICONERROR);
}

bool standard_error_is_terminal() {
  const HANDLE console = handle_of(_fileno(stderr));
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

ChildProcess::ChildProcess(std::vector<std::string> arguments)
    : output_(scratch_file()), messages_(scratch_file()) {
  std::array<int, 2> ends{-1, -1};
  _pipe(ends.data(), 1U << 20U, _O_BINARY | _O_NOINHERIT);
  input_ = ends[1];
  std::array handles{handle_of(ends[0]), handle_of(output_), handle_of(messages_)};
  SetHandleInformation(handles[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  // With this list, it holds open none of the files that the program has at this moment.
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> attributes(bytes);
  STARTUPINFOEXA start{};
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &bytes);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            handles.data(), sizeof handles, nullptr, nullptr);
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
  start.StartupInfo.hStdInput = handles[0];
  start.StartupInfo.hStdOutput = handles[1];
  start.StartupInfo.hStdError = handles[2];

  std::string line;
  for (const std::string& word : arguments) line += (line.empty() ? "" : " ") + in_quotes(word);
  // In a process group of its own, the child outlives a Ctrl-C and finishes its file.
  PROCESS_INFORMATION child{};
  const bool has_started =
      CreateProcessA(find_program(arguments[0]).string().c_str(), line.data(), nullptr, nullptr,
                     TRUE,
                     CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT,
                     nullptr, nullptr, &start.StartupInfo, &child) != 0;
  const auto error = static_cast<int>(GetLastError());
  DeleteProcThreadAttributeList(start.lpAttributeList);
  _close(ends[0]);
  if (!has_started) {
    for (const int file : {input_, output_, messages_}) _close(file);
    throw RunError(
        fmt::format("cannot start {}: {}.", arguments[0], std::system_category().message(error)));
  }
  CloseHandle(child.hThread);
  id_ = HandleToLong(child.hProcess);
}

ChildProcess::~ChildProcess() {
  finish();
  _close(output_);
  _close(messages_);
}

bool ChildProcess::write(std::span<const uint8_t> bytes) const {
  return _write(input_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

std::optional<std::string> ChildProcess::finish() {
  if (input_ < 0) return std::nullopt;
  _close(input_);
  input_ = -1;
  DWORD status = 1;
  WaitForSingleObject(LongToHandle(id_), INFINITE);
  GetExitCodeProcess(LongToHandle(id_), &status);
  CloseHandle(LongToHandle(id_));
  if (status == 0) return std::nullopt;
  std::string text = end_of(messages_, 400);
  text.erase(text.find_last_not_of("\r\n") + 1);
  return text.empty() ? "it stopped without a message" : text;
}

std::string ChildProcess::output() const { return end_of(output_, INT_MAX); }

void confine_this_process(double seconds, double clock_seconds) {
  // A crash must end it without a question.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  std::thread([=] {
    uint64_t used = 0;  // in units of 100 ns
    for (const Stopwatch watch; 1e-7 * used < seconds && watch.seconds() < clock_seconds;
         Sleep(100)) {
      std::array<FILETIME, 4> times{};
      GetProcessTimes(GetCurrentProcess(), &times[0], &times[1], &times[2], &times[3]);
      used = std::bit_cast<uint64_t>(times[2]) + std::bit_cast<uint64_t>(times[3]);
    }
    TerminateProcess(GetCurrentProcess(), 1);
  }).detach();
}

bool program_exists(const std::string& name) { return !find_program(name).empty(); }

std::optional<std::string> shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./\\").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  // Between quotes, cmd still expands some of these, and PowerShell the others.
  for (const char* sign : {"\"", "%", "!", "$", "`", "\n", "\r", "“", "”", "„"}) {
    if (text.find(sign) != std::string::npos) return std::nullopt;
  }
  return in_quotes(text);
}

size_t longest_command() { return 8191; }

void catch_interrupts() {
  SetConsoleCtrlHandler(
      [](DWORD event) -> BOOL {
        const uint64_t now = GetTickCount64();
        uint64_t first = 0;
        const bool is_new =
            first_interrupt().compare_exchange_strong(first, now) || now < first + 1000;
        // When the console closes, the program has five seconds, but only until this returns.
        if (event >= CTRL_CLOSE_EVENT) Sleep(INFINITE);
        return is_new ? TRUE : FALSE;
      },
      TRUE);
}

bool interrupted() { return first_interrupt() != 0; }

}  // namespace wakelab::system
