#pragma once

#include <memory>

#include "app/record/image.hpp"

namespace wakelab {

/// Writes frames to a file or a folder. Everything here throws RunError if that fails.
class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void add(const Image& frame) = 0;
  virtual void finish() = 0;
};

/// The name of a frame in a folder, up to its number.
constexpr std::string_view frame_stem = "frame_";

bool can_encode_video();
const char* why_no_video();
bool is_video_name(const std::filesystem::path& path);

/// Whether recording to `path` would replace something.
bool holds_recording(const std::filesystem::path& path);

/// A video through ffmpeg for .mp4, .webm and .gif; PNG frames for a folder or a name with no
/// extension. A browser makes only MP4. Throws InputError for any other name.
std::unique_ptr<Encoder> open_encoder(const std::filesystem::path& path, const glm::ivec2& size,
                                      int fps);

}  // namespace wakelab
