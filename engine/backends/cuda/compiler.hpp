#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wakelab::cuda {

/// NVRTC, opened at run time so that Wakelab starts without it. It needs no driver.
class Compiler {
 public:
  static constexpr int oldest = 12;

  /// Of this major version. Throws RunError if that is not installed.
  explicit Compiler(int major);
  Compiler(Compiler&&) noexcept;
  ~Compiler();

  /// Those whose code a driver of this major version can run, the newest first.
  static std::vector<Compiler> installed(int newest);

  [[nodiscard]] std::pair<int, int> release() const;
  [[nodiscard]] std::string version() const;

  /// The architecture to build for a GPU of this capability (90 for 9.0), if there is one.
  [[nodiscard]] std::optional<int> architecture_for(int capability) const;

  [[nodiscard]] static std::vector<std::string> options(int architecture,
                                                        const std::pair<int, int>& release);

  /// A cubin. The source may include embedded headers. Throws RunError with NVRTC's messages.
  [[nodiscard]] std::string compile(const std::string& source, int architecture) const;

 private:
  struct Nvrtc;
  std::unique_ptr<Nvrtc> nvrtc_;
};

}  // namespace wakelab::cuda
