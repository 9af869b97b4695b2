#include "engine/backends/cuda/compiler.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>

#include "engine/backends/cuda/advice.hpp"
#include "engine/base/embedded.hpp"
#include "engine/base/error.hpp"
#include "engine/base/system.hpp"

namespace wakelab::cuda {
struct Compiler::Api {
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(library.symbol(name));
  }

  system::SharedLibrary library{"nvrtc", std::to_string(CUDART_VERSION / 1000),
                                WAKELAB_CUDA_LIBRARY_FOLDER};
};

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): only a macro can give both the type and the name.
#define NVRTC(function) api_->find<decltype(function)>(#function)

Compiler::Compiler() : api_(std::make_unique<Api>()) {
  // NVRTC opens this by its bare name, which fails outside the system's usual places unless it is
  // open already.
  const system::SharedLibrary builtins("nvrtc-builtins", version(), api_->library.folder());
}
Compiler::~Compiler() = default;

std::pair<int, int> Compiler::release() const {
  std::pair<int, int> numbers;
  NVRTC(nvrtcVersion)(&numbers.first, &numbers.second);
  return numbers;
}

std::string Compiler::version() const {
  return fmt::format("{}.{}", release().first, release().second);
}

std::optional<int> Compiler::architecture_for(int capability) const {
  int count = 0;
  NVRTC(nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> supported(count);
  NVRTC(nvrtcGetSupportedArchs)(supported.data());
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

void Compiler::try_out(int architecture) const {
  std::ignore = compile_text("a trial kernel", "__global__ void trial(int* out) { *out = 1; }", "",
                             architecture);
}

std::string Compiler::compile(const std::string& file, const std::string& config,
                              int architecture) const {
  // Before Volta, a kernel's parameters are ordinary ones.
  const std::string start =
      architecture < 70 ? "#undef __grid_constant__\n#define __grid_constant__\n#line 1\n" : "";
  return compile_text(file, start + std::string(embedded(file)), config, architecture);
}

std::string Compiler::compile_text(const std::string& file, const std::string& text,
                                   const std::string& config, int architecture) const {
  std::vector<const char*> paths{"engine/backends/cuda/kernels/config.hpp"};
  std::vector<const char*> headers{config.c_str()};
  for (const auto& header : embedded_files()) {
    if (!header.is_kernel_source()) continue;
    paths.push_back(header.path.data());
    headers.push_back(header.contents.data());
  }
  nvrtcProgram program = nullptr;
  const auto destroy = [this](nvrtcProgram* owned) { NVRTC(nvrtcDestroyProgram)(owned); };
  NVRTC(nvrtcCreateProgram)
  (&program, text.c_str(), file.c_str(), static_cast<int>(paths.size()), headers.data(),
   paths.data());
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);

  const auto flags = options(architecture, release());
  std::vector<const char*> words(flags.size());
  std::ranges::transform(flags, words.begin(), &std::string::c_str);
  const nvrtcResult result =
      NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data());

  size_t size = 0;
  if (result != NVRTC_SUCCESS) {
    NVRTC(nvrtcGetProgramLogSize)(program, &size);
    std::string log(size, 0);
    NVRTC(nvrtcGetProgramLog)(program, log.data());
    throw RunError(fmt::format("building {} failed: {}\n{:.2000}", file,
                               NVRTC(nvrtcGetErrorString)(result), log.c_str()));
  }
  NVRTC(nvrtcGetCUBINSize)(program, &size);
  std::string cubin(size, 0);
  NVRTC(nvrtcGetCUBIN)(program, cubin.data());
  return cubin;
}

}  // namespace wakelab::cuda
