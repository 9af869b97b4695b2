// Markers that float in the flow, and the lines through them. A job is a function of an index,
// which a JobQueue calls for every index at once, on the CPU or on a GPU.
#pragma once

#include "engine/pictures/jobs/velocity_field.hpp"

namespace wakelab::jobs {

struct alignas(16) Marker {
  Position at;
  float age;  // as a share of its life; 0 if it is not in the flow
};

/// A vertex of the display buffer. A negative value breaks the line.
struct alignas(16) Vertex {
  Position at;
  float value;
};

enum class Release {
  streak,   // each source lets go of its slots one after the other, and a line joins them
  row,      // the same, but a line joins the markers that left together
  trail,    // a source's slots leave together, and each stops at a later age
  scatter,  // each marker appears at a random place and time
};

/// A marker's birthdays follow from its index, so moving one needs nothing of the others.
struct Schedule {
  Release release;
  int slots;  // of each source
  double life;
  double now;  // seconds since the first release

  [[nodiscard]] double gap() const { return life / slots; }
};

/// From 0 up to 1.
inline float noise(unsigned a, unsigned b) {
  unsigned x = a * 0x9E3779B1U + b * 0x85EBCA77U + 1;
  for (int round = 0; round < 3; ++round) x = (x ^ (x >> 15U)) * 0x2C1B3C6DU;
  return static_cast<float>(x >> 8U) / 16777216.0F;
}

struct MoveMarkers {
  static constexpr const char* name = "move_markers";
  VelocityField field;
  Schedule schedule;
  bool is_first;  // interval since the markers began
  const Position* sources;
  Position drift;     // of a marker that has stopped
  Position re_entry;  // the way back for a scattered one that has left
  const Marker* from;
  Marker* to;

  void operator()(long long n) const {
    const int slot = static_cast<int>(n) % schedule.slots;
    const bool scatters = schedule.release == Release::scatter;
    const bool trails = schedule.release == Release::trail;
    const double since = schedule.now + (scatters ? schedule.life * noise(n, 0)
                                         : trails ? 0
                                                  : -slot * schedule.gap());
    const auto generation = static_cast<long long>(since / schedule.life);
    const auto age = static_cast<float>(since - double(generation) * schedule.life);

    Marker marker = from[n];
    float start = 0;
    const float share = max(age / float(schedule.life), 1e-6F);
    if (since >= 0 && (age <= 1.0001F * field.seconds || (is_first && scatters))) {
      start = max(field.seconds - age, 0.0F);
      marker = {scatters ? anywhere(n, generation) : sources[n / schedule.slots], share};
    }
    if (marker.age > 0) {
      const float stop =
          trails ? clamp(field.seconds - age + float(slot * schedule.gap()), start, field.seconds)
                 : field.seconds;
      Arrival arrival =
          stop > start || !trails ? field.travel(marker.at, start, stop) : Arrival::arrived;
      marker.at = plus(marker.at, field.seconds - stop, drift);
      if (scatters && arrival == Arrival::left) marker.at = plus(marker.at, 1, re_entry);
      marker.age = arrival != Arrival::blocked && field.grid.keeps(marker.at) ? share : 0;
    }
    to[n] = marker;
  }

 private:
  [[nodiscard]] Position anywhere(long long n, long long generation) const {
    Position at;
    unroll<3>([&]<int A>() { at[A] = field.grid.extent[A] * noise(n, 3 * generation + A + 1); });
    return at;
  }
};

/// Puts markers in the order of their lines. Each line has `length` vertices, of which the last
/// is a break. A vertex's value is how strongly it shows: a line thins as it is stretched.
struct JoinMarkers {
  static constexpr const char* name = "join_markers";
  VelocityField field;
  Schedule schedule;
  int length;
  float spacing;   // of unstretched markers
  float longest;   // a piece that is longer no longer follows the flow
  float exposure;  // seconds, for the tail of a scattered marker
  const Marker* markers;
  Vertex* vertices;

  void operator()(long long n) const {
    const int line = static_cast<int>(n) / length;
    const int k = static_cast<int>(n) % length;
    vertices[n] = {{}, -1};
    if (k == length - 1) return;
    const Marker own = marker(line, k);
    if (own.age == 0) return;
    const float fading = min(1.0F, 6 * (1 - own.age));
    if (schedule.release == Release::scatter) {
      // Just after the wind has been turned down, the flow is far faster than the exposure suits.
      const Position velocity = field.velocity(own.at, field.seconds);
      const Position tail =
          plus(own.at, -min(exposure, 3 * longest / max(norm(velocity), 1e-20F)), velocity);
      const float strength = min(fading, 8 * own.age);
      vertices[n] =
          k == 0 ? Vertex{own.at, strength} : Vertex{field.sees(own.at, tail) ? tail : own.at, 0};
      return;
    }
    float stretched = 0;
    for (int other = k - 1; other <= k + 1; other += 2) {
      if (other < 0 || other == length - 1 || marker(line, other).age == 0) continue;
      const float piece = norm(plus(marker(line, other).at, -1, own.at));
      if (other < k && (piece > longest || !field.sees(marker(line, other).at, own.at))) return;
      stretched = max(stretched, piece);
    }
    const float thinning =
        schedule.release == Release::trail
            ? 1
            : min(sqrt(spacing / max(stretched, spacing)), max(0.0F, 2 - 2 * stretched / longest));
    vertices[n] = {own.at, fading * thinning};
  }

 private:
  [[nodiscard]] Marker marker(int line, int k) const {
    const int slots = schedule.slots;
    switch (schedule.release) {
      case Release::streak: {
        const auto newest =
            static_cast<int>(static_cast<long long>(schedule.now / schedule.gap()) % slots);
        return markers[line * slots + (newest - k + slots) % slots];
      }
      case Release::row: return markers[(line / slots * (length - 1) + k) * slots + line % slots];
      case Release::trail: return markers[line * slots + slots - 1 - k];
      case Release::scatter: break;
    }
    return markers[line];
  }
};

/// Half of the streamline through a source: upstream for an even index, else downstream. A line
/// has 2 * half + 2 vertices, and their values are speeds.
struct TraceStreamlines {
  static constexpr const char* name = "trace_streamlines";
  VelocityField field;  // of no duration
  const Position* sources;
  int half;
  float stride;  // metres
  float slowest;
  Vertex* vertices;

  void operator()(long long n) const {
    const int way = n % 2 == 0 ? -1 : 1;
    Vertex* middle = vertices + n / 2 * (2 * half + 2) + half;
    const Position source = sources[n / 2];
    Position at = source;
    bool alive = field.grid.keeps(at) && field.clearance(at) >= min_clearance;
    bool closed = false;
    float speed = norm(field.velocity(at, 0));
    if (way > 0) middle[0] = {at, alive ? speed : -1};
    if (way > 0) middle[half + 1] = {{}, -1};
    for (int k = 1; k <= half; ++k) {
      const Position last = at;
      alive = alive && !closed && speed > slowest &&
              field.travel(at, 0, float(way) * stride / speed) == Arrival::arrived &&
              norm(plus(at, -1, last)) < 4 * stride;
      if (alive) speed = norm(field.velocity(at, 0));
      closed = k > 4 && norm(plus(at, -1, source)) < 0.7F * stride;
      middle[way * k] = {at, alive ? speed : -1};
    }
  }
};

}  // namespace wakelab::jobs
