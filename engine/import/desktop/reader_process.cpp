#include <array>
#include <cstdio>

#include "engine/base/system.hpp"
#include "engine/import/assimp_reader.hpp"
#include "engine/import/mesh_file.hpp"

namespace wakelab {

std::optional<std::string> answer_apart(std::span<const uint8_t> job) {
  system::ChildProcess reader({system::this_program(), std::string(mesh_reader_flag)});
  if (!reader.write(job) || reader.finish()) return std::nullopt;
  return reader.output();
}

int run_mesh_reader() {
  std::vector<uint8_t> job;
  std::array<uint8_t, 65536> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stdin))
    job.insert(job.end(), block.data(), block.data() + count);
  const double patience = seconds_for_job(job.size());
  system::confine_this_process(patience, 6 * patience);
  const std::string answer = answer_by_assimp(job);
  const bool is_given = std::fwrite(answer.data(), 1, answer.size(), stdout) == answer.size();
  return is_given && std::fflush(stdout) == 0 ? 0 : 1;
}

}  // namespace wakelab
