#include "engine/backends/cuda/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/cuda/advice.hpp"
#include "engine/base/embedded.hpp"
#include "engine/base/error.hpp"
#include "engine/base/system.hpp"

namespace wakelab::cuda {

struct Compiler::Nvrtc {
  template <class... Parameters>
  using Call = system::Function<int(Parameters...)>;
  using Texts = const char* const*;

  system::SharedLibrary library;
  Call<int*, int*> version{library, "nvrtcVersion"};
  Call<int*> architecture_count{library, "nvrtcGetNumSupportedArchs"};
  Call<int*> architectures{library, "nvrtcGetSupportedArchs"};
  Call<void**, const char*, const char*, int, Texts, Texts> create{library, "nvrtcCreateProgram"};
  Call<void**> destroy{library, "nvrtcDestroyProgram"};
  Call<void*, int, Texts> compile{library, "nvrtcCompileProgram"};
  Call<void*, size_t*> log_size{library, "nvrtcGetProgramLogSize"};
  Call<void*, char*> log{library, "nvrtcGetProgramLog"};
  Call<void*, size_t*> cubin_size{library, "nvrtcGetCUBINSize"};
  Call<void*, char*> cubin{library, "nvrtcGetCUBIN"};
  system::Function<const char*(int)> error_text{library, "nvrtcGetErrorString"};
};

Compiler::Compiler(int major)
    : nvrtc_(std::make_unique<Nvrtc>(
          Nvrtc{{"nvrtc", std::to_string(major), system::cuda_library_folders(major)}})) {
  // NVRTC opens this by its bare name, which fails outside the system's usual places unless it is
  // open already.
  const system::SharedLibrary builtins("nvrtc-builtins", version(), {nvrtc_->library.folder()});
}

Compiler::Compiler(Compiler&&) noexcept = default;
Compiler::~Compiler() = default;

std::vector<Compiler> Compiler::installed(int newest) {
  std::vector<Compiler> found;
  for (int major = newest; major >= oldest; --major) {
    try {
      found.emplace_back(major);
    } catch (const RunError&) {
      continue;
    }
  }
  return found;
}

std::pair<int, int> Compiler::release() const {
  std::pair<int, int> numbers;
  nvrtc_->version(&numbers.first, &numbers.second);
  return numbers;
}

std::string Compiler::version() const {
  return fmt::format("{}.{}", release().first, release().second);
}

std::optional<int> Compiler::architecture_for(int capability) const {
  int count = 0;
  nvrtc_->architecture_count(&count);
  std::vector<int> supported(count);
  nvrtc_->architectures(supported.data());
  std::erase_if(supported, [&](int known) {
    return known < oldest_capability || known > capability || known / 10 != capability / 10;
  });
  return supported.empty() ? std::nullopt : std::optional(std::ranges::max(supported));
}

std::vector<std::string> Compiler::options(int architecture, const std::pair<int, int>& release) {
  std::vector<std::string> flags{fmt::format("--gpu-architecture=sm_{}", architecture),
                                 "--std=c++20",
                                 "--device-as-default-execution-space",
                                 "--fmad=false",
                                 "--ftz=true",
                                 "--prec-div=false",
                                 "--prec-sqrt=false",
                                 "--no-source-include"};
  if (release >= std::pair(12, 4)) flags.emplace_back("--minimal");
  // NVRTC's own cache would only repeat ours.
  if (release >= std::pair(12, 9)) flags.emplace_back("--no-cache");
  return flags;
}

std::string Compiler::compile(const std::string& source, int architecture) const {
  std::vector<const char*> paths;
  std::vector<const char*> headers;
  for (const auto& header : embedded_files()) {
    if (!header.is_kernel_source()) continue;
    paths.push_back(header.path.data());
    headers.push_back(header.contents.data());
  }
  void* program = nullptr;
  nvrtc_->create(&program, source.c_str(), "kernels.cu", static_cast<int>(paths.size()),
                 headers.data(), paths.data());
  const std::shared_ptr<void*> owner(&program, nvrtc_->destroy);

  const auto flags = options(architecture, release());
  std::vector<const char*> words(flags.size());
  std::ranges::transform(flags, words.begin(), &std::string::c_str);
  const int result = nvrtc_->compile(program, static_cast<int>(words.size()), words.data());

  size_t size = 0;
  (result == 0 ? nvrtc_->cubin_size : nvrtc_->log_size)(program, &size);
  std::string bytes(size, 0);
  (result == 0 ? nvrtc_->cubin : nvrtc_->log)(program, bytes.data());
  if (result == 0) return bytes;
  throw RunError(fmt::format("NVRTC {} failed to build a kernel: {}\n{:.2000}", version(),
                             nvrtc_->error_text(result), bytes.c_str()));
}

}  // namespace wakelab::cuda
