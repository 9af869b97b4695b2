#include "engine/base/system.hpp"

#include <emscripten/heap.h>
#include <emscripten/threading.h>
#include <fmt/format.h>
#include <malloc.h>

#include <cstring>

#include "engine/base/error.hpp"
#include "engine/base/web/page.hpp"

namespace wakelab::system {

uint64_t available_memory() { return emscripten_get_heap_max() - mallinfo().uordblks; }
std::string processor_name() { return "processor"; }
uint64_t largest_cache() { return 0; }

bool has_folders() { return false; }
void hand_over(const std::filesystem::path& file) { page().call<void>("download", file.string()); }

// The page keeps what is in /kept from one visit to the next.
std::filesystem::path cache_folder() { return "/kept/cache"; }
std::filesystem::path settings_folder() { return "/kept/settings"; }
std::filesystem::path state_folder() { return "/kept/state"; }
std::filesystem::path data_folder() { return "/kept/data"; }

std::filesystem::path folded(const std::filesystem::path& path) { return path; }
bool is_device_or_pipe(const std::filesystem::path& /*path*/) { return false; }
bool flush_to_disk(const std::filesystem::path& /*path*/) { return true; }

FileLock::FileLock(const std::filesystem::path& path)
    : file_(page().call<int>("lock", path.string())), is_held_(file_ > 0) {}

FileLock::~FileLock() { page().call<void>("unlock", file_); }

std::optional<std::string> shell_word(const std::string& /*text*/) { return std::nullopt; }
size_t longest_command() { return 0; }

bool has_threads() { return emscripten_has_threading_support() != 0; }
void lower_thread_priority() {}
bool interrupted() { return false; }

Pages::Pages(size_t bytes) : memory_(nullptr, Unmap{bytes}) {
  void* memory = memalign(4096, bytes);
  if (memory == nullptr)
    throw RunError(fmt::format("cannot allocate {} MB of memory.", bytes >> 20U));
  memory_.reset(static_cast<std::byte*>(std::memset(memory, 0, bytes)));
}

void Pages::Unmap::operator()(std::byte* memory) const { std::free(memory); }

}  // namespace wakelab::system
