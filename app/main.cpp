#include <cstdio>

#include "app/cli/commands.hpp"
#include "app/cli/failures.hpp"
#include "engine/choice/self_test.hpp"
#include "engine/import/mesh_file.hpp"

namespace {

int fail(const char* message, int status) {
  std::fprintf(stderr, "wakelab: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace wakelab;
  const BackendsInUse in_use;
  try {
    if (argc == 2 && argv[1] == mesh_reader_flag) return run_mesh_reader();
    if (argc == 4 && argv[1] == self_test_flag) return run_self_test(argv[2], argv[3]);
    const int status = run_command_line({argv, argv + argc});
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0
               ? status
               : fail("cannot write to standard output.", exit_failed);
  } catch (const InputError& error) {
    return fail(error.what(), exit_bad_input);
  } catch (const std::exception& error) {
    return fail(message_of(error), exit_failed);
  }
}
