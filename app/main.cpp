#include <cstdio>

#include "app/cli/commands.hpp"
#include "engine/base/error.hpp"
#include "engine/base/system.hpp"
#include "engine/choice/self_test.hpp"
#include "engine/import/mesh_file.hpp"

namespace {

int fail(const char* message, int status) {
  wakelab::system::report_failure(message);
  return status;
}

int run(int argc, char** argv) try {
  using namespace wakelab;
  system::open_standard_streams();
  if (argc == 2 && argv[1] == mesh_reader_flag) return run_mesh_reader();
  if (argc == 4 && argv[1] == self_test_flag) return run_self_test(argv[2], argv[3]);
  const int status = run_command_line({argv, argv + argc});
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0
             ? status
             : fail("cannot write to standard output.", exit_failed);
} catch (const std::exception& error) {
  return fail(wakelab::message_of(error), wakelab::exit_status_of(error));
}

}  // namespace

int main(int argc, char** argv) { return wakelab::leave_with(run(argc, argv)); }
