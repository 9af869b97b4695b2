// Files built into the program: kernel sources, shaders, scenes and fonts.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wakelab {

struct EmbeddedFile {
  std::string_view path;      // relative to the source tree; followed by a zero byte
  std::string_view contents;  // followed by a zero byte

  [[nodiscard]] bool is_kernel_source() const { return path.starts_with("engine/"); }
};

std::span<const EmbeddedFile> embedded_files();

/// Only in a browser, whose page fills it before anything is read.
std::span<char> room_for_embedded_files();

std::string_view embedded(std::string_view path);

/// Every file that kernels are built from, as one text.
std::string kernel_sources();

}  // namespace wakelab
