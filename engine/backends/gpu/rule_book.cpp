#include "engine/backends/gpu/rule_book.hpp"

#include <bit>

#include "engine/kernels/layout.hpp"

namespace wakelab::gpu {

namespace rule = kernels::rule;

RuleBook::RuleBook(const Stencil& stencil) : stencil_(&stencil), words_(rule::header) {}

int RuleBook::rule_for(const physics::BoundaryNode& node, const physics::Link* links) {
  const auto start = static_cast<int>(words_.size());
  append(node.sides, {links + node.first_link, node.link_count});
  for (const physics::Link& link :
       std::span(links + node.first_link + node.link_count, node.heat_links)) {
    words_[start + rule::sides] |= 1U << (rule::heat_bits + link.direction());
    words_.insert(words_.end(),
                  {std::bit_cast<uint32_t>(link.conductance()),
                   static_cast<uint32_t>(link.facing() | int{link.counts()} << rule::counts_bit |
                                         int{link.meets_body()} << rule::meets_body_bit |
                                         link.owner() << rule::owner_bits)});
  }
  const std::span<const uint32_t> own = std::span(words_).subspan(start);
  const size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(own.data()), own.size_bytes()});
  const int first = known_.try_emplace(hash, start).first->second;
  if (first == start || !std::ranges::equal(own, std::span(words_).subspan(first, own.size())))
    return start;
  words_.resize(start);
  return first;
}

void RuleBook::append(unsigned sides, std::span<const physics::Link> links) {
  const size_t start = words_.size();
  words_.resize(start + rule::header);
  words_[start + rule::sides] = sides;
  std::array<const physics::Link*, 27> in_order{};
  for (const physics::Link& link : links) {
    in_order[link.direction()] = &link;
    size_t mask = start + rule::side_links + link.owner() / 2;
    if (link.meets_body()) {
      mask = start + rule::header + 1;
      while (mask < words_.size() && words_[mask - 1] != static_cast<uint32_t>(link.owner()))
        mask += 2;
      if (mask > words_.size()) {
        words_.insert(words_.end(), {static_cast<uint32_t>(link.owner()), 0});
        ++words_[start + rule::bodies];
      }
    }
    for (const size_t word : {mask, start + rule::links}) words_[word] |= 1U << link.direction();
  }
  for (const physics::Link* link : in_order) {
    if (link == nullptr) continue;
    const auto add = [&](float number, int low_bits, int neighbour) {
      words_.insert(words_.end(),
                    {std::bit_cast<uint32_t>(number),
                     static_cast<uint32_t>(low_bits | neighbour << rule::neighbour_bits)});
    };
    if (link->meets_body()) {
      add(link->fraction(), link->facing(), link->behind() != 0 ? 1 : 0);
    } else {
      const Cell step = (*stencil_)[link->source_neighbour()] + 1;
      add(link->velocity_share(), link->source_population(), step.x | step.y << 2 | step.z << 4);
    }
  }
}

}  // namespace wakelab::gpu
