#include "engine/backends/cpu/packed_boundary.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace wakelab::cpu {
namespace {

/// Adds the nodes of one pack to a row.
template <class R>
class Packer {
 public:
  Packer(PackedRow<R>& row, const BoundaryRow& nodes, int x, int lanes)
      : row_(row), nodes_(nodes), lanes_(lanes), node_{x, count(row.owners), 0, 0, {}} {
    for (int side = 0; side < physics::side_count; ++side) {
      unsigned touches = 0;
      for (const physics::BoundaryNode& cell : nodes.cells)
        touches |= ((cell.sides >> side) & 1U) << (cell.at[0] - x);
      if (touches != 0) add_owner(false, side, static_cast<LaneBits>(touches));
    }
    node_.first_body = count(row.owners);
    for_each_link([&](int /*lane*/, const physics::Link& link) {
      if (link.meets_body() && std::ranges::count(std::span(row.owners).subspan(node_.first_body),
                                                  link.owner(), &PackedOwner::id) == 0)
        add_owner(true, link.owner(), 0);
    });
    node_.end_body = count(row.owners);
    node_.first_heat_link = count(row.heat_links);
    for (const physics::BoundaryNode& cell : nodes.cells) {
      for (const physics::Link& link :
           std::span(nodes.links + cell.first_link + cell.link_count, cell.heat_links))
        add_heat_link(cell.at[0] - x, link);
    }
    node_.end_heat_link = count(row.heat_links);
    row.nodes.push_back(node_);
  }

 private:
  static unsigned count(const auto& list) { return static_cast<unsigned>(list.size()); }

  template <class Visit>
  void for_each_link(Visit visit) const {
    for (const physics::BoundaryNode& cell : nodes_.cells) {
      for (const physics::Link& link : std::span(nodes_.links + cell.first_link, cell.link_count))
        visit(cell.at[0] - node_.x, link);
    }
  }

  void add_owner(bool is_body, int id, LaneBits touches) {
    const unsigned first = count(row_.links);
    for_each_link([&](int lane, const physics::Link& link) {
      if (link.meets_body() != is_body || link.owner() != id) return;
      PackedLink& packed = link_like(link, first);
      const auto bit = static_cast<LaneBits>(1U << lane);
      for (LaneBits* bits :
           {&packed.lanes, &node_.has_link[link.direction()], node_.has_link.data()})
        *bits |= bit;
      row_.values[packed.values + lane] = is_body ? link.fraction() : link.velocity_share();
      if (!is_body) return;
      row_.values[packed.values + lanes_ + lane] = link.facing();
      if (link.behind() != 0) packed.has_behind |= bit;
    });
    row_.owners.push_back({id, touches, first, count(row_.links)});
  }

  void add_heat_link(int lane, const physics::Link& link) {
    std::vector<PackedHeatLink>& all = row_.heat_links;
    auto like = std::find_if(all.begin() + node_.first_heat_link, all.end(), [&](const auto& one) {
      return one.direction == link.direction() && one.owner == link.owner() &&
             one.meets_body == link.meets_body();
    });
    if (like == all.end()) {
      like = all.insert(like, {count(row_.values), link.owner(), 0, 0,
                               static_cast<uint8_t>(link.direction()), link.meets_body()});
      row_.values.resize(row_.values.size() + 2 * lanes_, 1);
    }
    const auto bit = static_cast<LaneBits>(1U << lane);
    like->lanes |= bit;
    if (link.counts()) like->counts |= bit;
    row_.values[like->values + lane] = link.conductance();
    row_.values[like->values + lanes_ + lane] = R(link.facing()) / 255;
  }

  PackedLink& link_like(const physics::Link& link, unsigned first) {
    PackedLink blank{count(row_.values), 0, 0, static_cast<uint8_t>(link.direction()), 0, 0};
    if (!link.meets_body()) {
      blank.source_neighbour = static_cast<uint8_t>(link.source_neighbour());
      blank.source_population = static_cast<uint8_t>(link.source_population());
    }
    const auto key = [](const PackedLink& one) {
      return std::tie(one.direction, one.source_neighbour, one.source_population);
    };
    for (PackedLink& known : std::span(row_.links).subspan(first)) {
      if (key(known) == key(blank)) return known;
    }
    row_.values.resize(row_.values.size() + (link.meets_body() ? 2 : 1) * lanes_, 1);
    return row_.links.emplace_back(blank);
  }

  PackedRow<R>& row_;
  const BoundaryRow& nodes_;
  int lanes_;
  PackedNode node_;
};

template <class R>
PackedRow<R> packed(BoundaryRow nodes, int lanes) {
  PackedRow<R> row;
  while (!nodes.cells.empty()) {
    const int x = nodes.cells[0].at[0] / lanes * lanes;
    const auto end = std::ranges::find_if(
        nodes.cells, [&](const auto& cell) { return cell.at[0] >= x + lanes; });
    Packer<R>(row, {{nodes.cells.begin(), end}, nodes.links}, x, lanes);
    nodes.cells = {end, nodes.cells.end()};
  }
  return row;
}

}  // namespace

template <class R>
PackedBoundary<R>::PackedBoundary(const Boundary& boundary, const Slab& held, int lanes)
    : boundary_(&boundary), held_(held), lanes_(lanes), rows_(held.rows()) {
  update({Cell(0), boundary.size()});
}

template <class R>
void PackedBoundary<R>::update(const CellBox& changed) {
  for (const CellBox& box : held_.pieces(changed)) {
    tbb::parallel_for(box.low.z, box.high.z, [&](int z) {
      std::shared_ptr<const PackedRow<R>> last;
      for (int y = box.low.y; y < box.high.y; ++y) {
        PackedRow<R> row = packed<R>(boundary_->nodes({0, y, z}, held_.grid().x), lanes_);
        if (!last || row != *last) last = std::make_shared<PackedRow<R>>(std::move(row));
        rows_[held_.row({0, y, z})] = last;
      }
    });
  }
}

template class PackedBoundary<float>;
template class PackedBoundary<double>;

}  // namespace wakelab::cpu
