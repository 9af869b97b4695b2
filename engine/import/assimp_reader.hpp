// Some damaged files make Assimp crash or never end, which must not cost the user a running flow.
// So it runs apart from the program.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace wakelab {

/// The job is CBOR, with the mesh's `name` and its `files`. The answer is "=" and the corners, or
/// "!" and a message.
std::string answer_by_assimp(std::span<const uint8_t> job);

/// The same in another process, or in a browser another module. Nothing if that fails.
std::optional<std::string> answer_apart(std::span<const uint8_t> job);

/// The processor's time that a job may take.
inline double seconds_for_job(size_t bytes) { return 10 + static_cast<double>(bytes) / 3e6; }

}  // namespace wakelab
