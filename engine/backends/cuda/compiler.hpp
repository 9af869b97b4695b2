#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wakelab::cuda {

/// NVRTC, opened at run time so that Wakelab starts without it. It needs no driver.
class Compiler {
 public:
  /// Throws RunError if the library is missing.
  Compiler();
  ~Compiler();

  /// Of the library that was found, which need not be the one that Wakelab was built with.
  [[nodiscard]] std::pair<int, int> release() const;
  [[nodiscard]] std::string version() const;

  /// The architecture to build for a GPU of this capability (90 for 9.0), if there is one.
  [[nodiscard]] std::optional<int> architecture_for(int capability) const;

  [[nodiscard]] static std::vector<std::string> options(int architecture,
                                                        const std::pair<int, int>& release);

  /// Throws RunError unless a kernel can really be built.
  void try_out(int architecture) const;

  /// Builds an embedded source file, with `config` as kernels/config.hpp, into a cubin.
  /// Throws RunError with the compiler's messages.
  [[nodiscard]] std::string compile(const std::string& file, const std::string& config,
                                    int architecture) const;

 private:
  [[nodiscard]] std::string compile_text(const std::string& file, const std::string& text,
                                         const std::string& config, int architecture) const;

  struct Api;
  std::unique_ptr<Api> api_;
};

}  // namespace wakelab::cuda
