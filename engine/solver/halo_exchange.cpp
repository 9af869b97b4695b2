#include "engine/solver/halo_exchange.hpp"

#include <ranges>

namespace wakelab {
namespace {

/// The first of a share's zones that a layer is within reach of, either way round.
int first_zone_near(const Share& share, int layer, int reach) {
  const auto is_near = [&](const CellBox& zone) {
    return !zone.empty() && Slab(share.held.grid(), zone, reach).holds(layer);
  };
  const auto found = std::ranges::find_if(share.zones, is_near);
  return found == share.zones.end() ? 0 : static_cast<int>(found - share.zones.begin());
}

}  // namespace

Solver* solver_of(std::span<const std::unique_ptr<Solver>> solvers, int part) {
  const auto found =
      std::ranges::find(solvers, part, [](const auto& solver) { return solver->share().part; });
  return found == solvers.end() ? nullptr : found->get();
}

HaloExchange::HaloExchange(const DeviceGroup& group, const Grid& grid,
                           std::span<const std::unique_ptr<Solver>> solvers, const Needs& needs)
    : group_(group), with_means_(needs.side_means), marks_(group.partition().zones()) {
  std::vector<Share> shares;
  for (int device = 0; device < group.device().count(); ++device)
    std::ranges::copy(group.partition().shares(grid, device), std::back_inserter(shares));
  const auto end_at = [&](const Share& share) {
    return End{share.part, solver_of(solvers, share.part)};
  };
  const int axis = layer_axis(grid.size);
  for (const Share& to : shares) {
    const CellBox near = to.own.grown(needs.layers);
    const CellBox all =
        needs.wraps ? grid.cells() : layers_of(grid.size, near.low[axis], near.high[axis]);
    for (const CellBox& ghosts :
         without(Slab(grid.size, to.own, needs.layers).pieces(all), to.own)) {
      for (int at = ghosts.low[axis]; at < ghosts.high[axis]; ++at) {
        const CellBox layer = layers_of(grid.size, at, at + 1);
        const Share& from =
            *std::ranges::find_if(shares, [&](const Share& one) { return one.own.holds(layer); });
        add_layer(end_at(from), end_at(to), layer, first_zone_near(from, at, 0),
                  first_zone_near(to, at, needs.layers));
      }
    }
  }
}

/// A message must have arrived before its source makes the next, too.
void HaloExchange::add_layer(const End& from, const End& to, const CellBox& layer, int made_in,
                             int needed_in) {
  if (from.solver == nullptr && to.solver == nullptr) return;
  const Message next{from, to, layer, made_in, std::min(made_in, needed_in)};
  const auto route = [](const Message& m) {
    return std::tie(m.from.part, m.to.part, m.made_in, m.due);
  };
  if (Message* last = messages_.empty() ? nullptr : &messages_.back();
      last != nullptr && route(*last) == route(next) &&
      (last->layers | layer).count() == last->layers.count() + layer.count()) {
    last->layers = last->layers | layer;
  } else {
    messages_.push_back(next);
  }
}

bool HaloExchange::stays_on_its_device(const Message& message) const {
  const Partition& partition = group_.partition();
  return partition.device_of(message.from.part) == partition.device_of(message.to.part);
}

size_t HaloExchange::bytes_from(int device) const {
  size_t bytes = 0;
  for (const Message& message : messages_) {
    if (message.from.solver == nullptr || stays_on_its_device(message) ||
        group_.partition().device_of(message.from.part) != device)
      continue;
    for (const Stretch& one : message.from.solver->stretches(message.layers, with_means_))
      bytes += one.size;
  }
  return bytes;
}

void HaloExchange::for_each_conveyor(const std::function<void(Conveyor&)>& visit) const {
  for (int device = group_.first_device(); device < group_.end_device(); ++device)
    visit(group_.first_solver(group_.partition().first_part(device)).conveyor());
}

void HaloExchange::release(int zone) {
  marks_[zone].clear();
  for_each_conveyor([&](Conveyor& conveyor) { marks_[zone].push_back(conveyor.mark()); });
  for (Message& message : messages_) {
    if (message.made_in != zone) continue;
    address(message);
    // The processor has done its zone by now, and a GPU has only been given it.
    if (!group_.device().is_gpu) post(message);
  }
}

void HaloExchange::address(Message& message) const {
  Solver& near = *(message.from.solver != nullptr ? message.from : message.to).solver;
  const auto stretches_at = [&](const End& end) {
    return (end.solver != nullptr ? *end.solver : near).stretches(message.layers, with_means_);
  };
  const std::vector<Stretch> from = stretches_at(message.from);
  const std::vector<Stretch> to = stretches_at(message.to);
  const bool mpi_reaches_it = !group_.device().is_gpu || group_.ranks().takes_cuda_memory();
  const bool is_direct =
      stays_on_its_device(message) ||
      (near.conveyor().has_addresses() && (!message.leaves_the_rank() || mpi_reaches_it));
  size_t bytes = 0;
  for (const Stretch& one : from) bytes += one.size;
  if (!is_direct && !message.staging) message.staging = near.conveyor().allocate_on_host(bytes);
  std::span staging(static_cast<std::byte*>(message.staging.get()), is_direct ? 0 : bytes);
  for (size_t n = 0; n < from.size(); ++n) {
    message.parcels.push_back({from[n], to[n], staging.first(is_direct ? 0 : from[n].size), {}});
    staging = staging.subspan(message.parcels.back().staged.size());
  }
}

void HaloExchange::deliver(int zone) {
  auto due = messages_ | std::views::filter([&](const Message& message) {
               return message.due == zone && !message.parcels.empty();
             });
  bool crosses = false;
  for (const Message& message : due) {
    if (!stays_on_its_device(message)) {
      crosses = true;
      for (const auto& wait : marks_[message.made_in]) wait();
    }
    pick_up(message);
  }
  if (crosses) for_each_conveyor(&Conveyor::finish);
  for (Message& message : due) post(message);
  for (const Message& message : due) drop_off(message);
  if (crosses) for_each_conveyor(&Conveyor::finish);
  for (Message& message : messages_) {
    if (message.due == zone) message.parcels.clear();
  }
}

void HaloExchange::pick_up(const Message& message) const {
  if (message.from.solver == nullptr) return;
  Conveyor& conveyor = message.from.solver->conveyor();
  for (const Parcel& parcel : message.parcels) {
    if (!parcel.staged.empty()) {
      conveyor.start_read(parcel.staged, parcel.from);
    } else if (stays_on_its_device(message)) {
      conveyor.copy_in_turn(parcel.to, parcel.from);
    } else if (!message.leaves_the_rank()) {
      conveyor.start_copy(parcel.to, parcel.from);
    }
  }
}

void HaloExchange::post(Message& message) const {
  for (Parcel& parcel : message.parcels) {
    if (!message.leaves_the_rank() || parcel.wait) return;
    const auto bytes = parcel.staged.empty() ? parcel.from.bytes() : parcel.staged;
    parcel.wait = message.to.solver == nullptr
                      ? group_.ranks().send(bytes, group_.rank_of(message.to.part))
                      : group_.ranks().receive(bytes, group_.rank_of(message.from.part));
  }
}

void HaloExchange::drop_off(const Message& message) {
  for (const Parcel& parcel : message.parcels) {
    if (parcel.wait) parcel.wait();
    if (message.to.solver != nullptr && !parcel.staged.empty())
      message.to.solver->conveyor().start_write(parcel.to, parcel.staged);
  }
}

}  // namespace wakelab
