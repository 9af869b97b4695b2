#include <gmock/gmock.h>

#ifdef __SANITIZE_THREAD__
#include <tbb/global_control.h>
#endif

#include "engine/backends/registry.hpp"
#include "engine/base/system.hpp"
#include "engine/choice/self_test.hpp"
#include "engine/import/mesh_file.hpp"
#include "tests/support/programs.hpp"

int main(int argc, char** argv) try {
  wakelab::system::open_standard_streams();
  if (argc == 2 && argv[1] == wakelab::mesh_reader_flag) return wakelab::run_mesh_reader();
  if (argc == 4 && argv[1] == wakelab::self_test_flag)
    return wakelab::leave_with(wakelab::run_self_test(argv[2], argv[3]));
#ifdef __SANITIZE_THREAD__
  // The sanitizer cannot see how Debian's oneTBB hands work to its threads, so that gets none.
  const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
#endif
  // PoCL's optimiser takes minutes over a kernel, and would build each twice. Without it, every
  // variable of a whole work-group is on the stack.
  wakelab::enlarge_stacks();
  for (const auto& [name, value] : {std::pair("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable"),
                                    {"POCL_WORK_GROUP_SPECIALIZATION", "0"}}) {
    if (!wakelab::system::environment(name)) wakelab::system::set_environment(name, value);
  }
  testing::InitGoogleMock(&argc, argv);
  return wakelab::leave_with(RUN_ALL_TESTS());
} catch (const std::exception&) {
  return 1;
}
