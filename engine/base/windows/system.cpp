// The program's manifest makes UTF-8 its code page, so narrow text means what it does elsewhere.
#include "engine/base/system.hpp"

#include <windows.h>
// These need that one first.
#include <devguid.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <psapi.h>
#include <setupapi.h>
#include <share.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "engine/base/error.hpp"

// The drivers of a laptop with two cards look for these, and then draw on the fast one.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)

namespace wakelab::system {
namespace {

std::filesystem::path file_of(HMODULE module) {
  std::wstring name(32768, 0);
  name.resize(GetModuleFileNameW(module, name.data(), name.size()));
  return name;
}

}  // namespace

void set_environment(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

uint64_t available_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

uint64_t resident_memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

uint64_t largest_cache() {
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(1024);
  DWORD bytes = parts.size() * sizeof parts[0];
  GetLogicalProcessorInformation(parts.data(), &bytes);
  const auto found = std::ranges::find_if(parts, [](const auto& part) {
    return part.Relationship == RelationCache && part.Cache.Level == 3;
  });
  return found == parts.end() ? 0 : found->Cache.Size;
}

std::string processor_name() {
  std::array<char, 256> name{"processor"};
  DWORD bytes = name.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
               "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &bytes);
  const std::string padded = name.data();
  return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

std::vector<GraphicsCard> graphics_cards() {
  std::vector<GraphicsCard> cards;
  const HDEVINFO all =
      SetupDiGetClassDevsA(&GUID_DEVCLASS_DISPLAY, nullptr, nullptr, DIGCF_PRESENT);
  SP_DEVINFO_DATA device{};
  device.cbSize = sizeof device;
  for (DWORD n = 0; SetupDiEnumDeviceInfo(all, n, &device) != 0; ++n) {
    std::array<char, 256> name{};
    SetupDiGetDeviceInstanceIdA(all, &device, name.data(), name.size(), nullptr);
    if (GraphicsCard card{};
        std::sscanf(name.data(), R"(PCI\VEN_%x&DEV_%x)", &card.vendor, &card.model) == 2)
      cards.push_back(card);
  }
  SetupDiDestroyDeviceInfoList(all);
  return cards;
}

bool with_fast_graphics(const std::function<bool()>& open) { return open(); }

std::filesystem::path home_folder() { return environment("USERPROFILE").value_or("."); }

std::vector<std::filesystem::path> drives() {
  std::vector<std::filesystem::path> roots;
  const DWORD present = GetLogicalDrives();
  for (unsigned n = 0; n < 26; ++n) {
    if ((present >> n & 1U) != 0) roots.emplace_back(fmt::format("{:c}:\\", 'A' + n));
  }
  return roots;
}

UserFolders usual_folders() {
  const auto own = [](const char* variable) {
    return std::filesystem::path(environment(variable).value_or(".")) / "wakelab";
  };
  return {own("LOCALAPPDATA") / "cache", own("APPDATA"), own("LOCALAPPDATA"), own("APPDATA")};
}

std::filesystem::path folded(const std::filesystem::path& path) {
  std::wstring name = path.native();
  CharLowerBuffW(name.data(), name.size());
  return name;
}

bool is_device_or_pipe(const std::filesystem::path& path) {
  std::error_code absent;
  return folded(path) == "nul" || std::filesystem::is_other(path, absent);  // NUL has no status
}

bool flush_to_disk(const std::filesystem::path& path) {
  const int file = _wopen(path.c_str(), _O_WRONLY | _O_NOINHERIT);
  if (file < 0) return false;
  const bool flushed = _commit(file) == 0;
  _close(file);
  return flushed;
}

FileLock::FileLock(const std::filesystem::path& path)
    : file_(_wsopen(path.c_str(), _O_RDWR | _O_CREAT | _O_NOINHERIT, _SH_DENYRW, _S_IWRITE)),
      is_held_(file_ >= 0) {}

FileLock::~FileLock() {
  if (is_held_) _close(file_);
}

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

Pages::Pages(size_t bytes) : memory_(nullptr, Unmap{bytes}) {
  void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr)
    throw RunError(fmt::format("cannot allocate {} MB of memory.", bytes >> 20U));
  memory_.reset(static_cast<std::byte*>(memory));
}

void Pages::Unmap::operator()(std::byte* memory) const { VirtualFree(memory, 0, MEM_RELEASE); }

SharedLibrary::SharedLibrary(std::string_view name, std::string_view version,
                             const std::vector<std::filesystem::path>& folders) {
  std::string digits(version);
  std::erase(digits, '.');
  const std::filesystem::path file = name == "cuda"    ? "nvcuda.dll"
                                     : name == "nvrtc" ? "nvrtc64_" + digits + "0_0.dll"
                                     : name == "nvrtc-builtins"
                                         ? "nvrtc-builtins64_" + digits + ".dll"
                                         : std::string(name) + ".dll";
  SetDllDirectoryW(L"");  // not from the working folder, which may be that of a download
  handle_ = LoadLibraryW(file.c_str());
  for (const std::filesystem::path& folder : folders) {
    if (handle_ == nullptr) handle_ = LoadLibraryW((folder / file).make_preferred().c_str());
  }
  if (handle_ == nullptr)
    throw RunError(fmt::format("the library {} was not found.", file.string()));
}

void* SharedLibrary::symbol(const char* name) const {
  const FARPROC address = GetProcAddress(static_cast<HMODULE>(handle_), name);
  if (address == nullptr)
    throw RunError(fmt::format("a library lacks {}; it may be too old.", name));
  return reinterpret_cast<void*>(address);
}

std::filesystem::path SharedLibrary::folder() const {
  return file_of(static_cast<HMODULE>(handle_)).parent_path();
}

std::vector<std::filesystem::path> cuda_library_folders(int major) {
  std::vector<std::filesystem::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto home = environment(variable))
      folders.emplace_back(*home + (major > 12 ? "/bin/x64" : "/bin"));
  }
  return folders;
}

GlContext current_gl_context() {
  return {GlContext::Kind::wgl, wglGetCurrentContext(), wglGetCurrentDC()};
}

std::string this_program() { return file_of(nullptr).string(); }

}  // namespace wakelab::system
