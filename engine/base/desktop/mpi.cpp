// The part of Open MPI 3 to 5 that Wakelab uses. It is opened at run time and declared here, so
// neither a build nor a start needs it. An error within it ends all the ranks.
#include "engine/base/mpi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "engine/base/error.hpp"
#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {
namespace {

struct Mpi {
  using Handle = void*;
  template <class... Parameters>
  using Call = system::Function<int(Parameters...)>;

  static constexpr int thread_funneled = 1;
  static constexpr int any_source = -1;

  system::SharedLibrary library{"mpi", "40"};
  Handle world = library.symbol("ompi_mpi_comm_world");
  Handle byte = library.symbol("ompi_mpi_byte");
  Handle uint64 = library.symbol("ompi_mpi_uint64_t");
  Handle sum = library.symbol("ompi_mpi_op_sum");

  Call<int*, char***, int, int*> init{library, "MPI_Init_thread"};
  Call<> finalize{library, "MPI_Finalize"};
  Call<void*, int, Handle, int, Handle> broadcast{library, "MPI_Bcast"};
  Call<void*, int, Handle, int, Handle, Handle*> start_broadcast{library, "MPI_Ibcast"};
  Call<const void*, void*, int, Handle, Handle, Handle> all_reduce{library, "MPI_Allreduce"};
  Call<const void*, int, Handle, int, int, Handle, Handle*> send{library, "MPI_Isend"};
  Call<void*, int, Handle, int, int, Handle, Handle*> receive{library, "MPI_Irecv"};
  Call<int, Handle*, void*> wait_for_all{library, "MPI_Waitall"};
  Call<Handle*, int*, void*> test{library, "MPI_Test"};
  Call<> has_cuda{library, "MPIX_Query_cuda_support"};
};

Ranks::Place place_in(const char* rank, const char* count) {
  return {std::stoi(system::environment(rank).value_or("0")),
          std::stoi(system::environment(count).value_or("1"))};
}

/// MPI counts in 32 bits.
template <class T, class Visit>
void in_messages(std::span<T> items, const Visit& visit) {
  constexpr size_t most = 1U << 30U;
  for (size_t first = 0; first < items.size(); first += most)
    visit(&items[first], static_cast<int>(std::min(most, items.size() - first)));
}

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    in_all_ = launched_place();
    on_this_machine_ = place_in("OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE");
    int provided = 0;
    mpi_.init(nullptr, nullptr, Mpi::thread_funneled, &provided);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override { mpi_.finalize(); }

  /// While the leader draws or writes for long, the others leave it the cores.
  Order await_order() override {
    Order order{};
    Mpi::Handle request = nullptr;
    mpi_.start_broadcast(order.data(), sizeof(order), mpi_.byte, 0, mpi_.world, &request);
    for (const Stopwatch watch; !has_ended(request);) {
      if (watch.seconds() > 0.002) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return order;
  }

  void broadcast(std::span<std::byte> bytes) override {
    in_messages(bytes, [&](std::byte* first, int count) {
      mpi_.broadcast(first, count, mpi_.byte, 0, mpi_.world);
    });
  }

  void add_up(std::span<uint64_t> numbers) override {
    in_messages(numbers, [&](uint64_t* first, int count) {
      mpi_.all_reduce(std::vector(first, first + count).data(), first, count, mpi_.uint64, mpi_.sum,
                      mpi_.world);
    });
  }

  std::function<void()> send(std::span<const std::byte> bytes, int to) override {
    return start(mpi_.send, bytes, to, data_tag);
  }
  std::function<void()> receive(std::span<std::byte> bytes, int from) override {
    return start(mpi_.receive, bytes, from, data_tag);
  }
  [[nodiscard]] bool takes_cuda_memory() const override { return mpi_.has_cuda() != 0; }

 private:
  static constexpr int data_tag = 0;
  static constexpr int failure_tag = 1;

  template <class Call, class Byte>
  std::function<void()> start(const Call& call, std::span<Byte> bytes, int other, int tag) {
    std::vector<Mpi::Handle> requests;
    in_messages(bytes, [&](Byte* first, int count) {
      call(first, count, mpi_.byte, other, tag, mpi_.world, &requests.emplace_back());
    });
    return [this, requests]() mutable {
      mpi_.wait_for_all(static_cast<int>(requests.size()), requests.data(), nullptr);
    };
  }

  bool has_ended(Mpi::Handle& request) const {
    int ended = 0;
    mpi_.test(&request, &ended, nullptr);
    return ended != 0;
  }

  void announce(const Order& order) override {
    Order sent = order;
    Mpi::Handle request = nullptr;
    mpi_.start_broadcast(sent.data(), sizeof(sent), mpi_.byte, 0, mpi_.world, &request);
    mpi_.wait_for_all(1, &request, nullptr);
  }

  /// A rank that has not failed is waiting for one that has, and cannot answer. So each that has
  /// tells all the others, and listens for a while.
  void agree_on_failure(const std::exception& error) override {
    const char* message = message_of(error);
    constexpr double patience = 3;
    using Report = std::array<uint64_t, 2>;  // a rank, and the hash of its message
    const Report own{static_cast<uint64_t>(rank()), std::hash<std::string_view>()(message)};
    std::vector<std::function<void()>> waits(count());
    for (int other = 0; other < count(); ++other)
      waits[other] =
          start(mpi_.send, std::as_bytes(std::span<const uint64_t>(own)), other, failure_tag);
    const Stopwatch watch;
    std::vector<Report> reports(count(), {UINT64_MAX, 0});
    for (Report& report : reports) {
      Mpi::Handle request = nullptr;
      mpi_.receive(&report, sizeof(report), mpi_.byte, Mpi::any_source, failure_tag, mpi_.world,
                   &request);
      while (!has_ended(request) && watch.seconds() < patience) std::this_thread::yield();
    }
    if (std::ranges::all_of(reports, [&](const Report& one) { return one[1] == own[1]; })) {
      for (const auto& wait : waits) wait();
      return;
    }
    // The launcher ends the others as soon as the first of those that failed has spoken.
    if (std::ranges::min(reports) != own) std::this_thread::sleep_for(std::chrono::seconds(10));
    system::report_failure(fmt::format("on rank {}, {}", rank(), message).c_str());
    std::_Exit(exit_status_of(error));
  }

  Mpi mpi_;
};

}  // namespace

Ranks::Place launched_place() { return place_in("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"); }

std::unique_ptr<Ranks> join_ranks() { return std::make_unique<MpiRanks>(); }

}  // namespace wakelab
