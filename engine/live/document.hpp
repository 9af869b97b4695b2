#pragma once

#include "engine/live/history.hpp"
#include "engine/live/take.hpp"

namespace wakelab {

/// What the user works on: a scene, with its edits, its lesson's page and its timeline. It knows
/// nothing of the flow. Its parts are shared between copies, so one can be kept to go back to, or
/// handed to another thread. A change that cannot be made throws InputError.
class Document {
 public:
  /// `source` is the name that it was opened by, and `file` the one that Save writes to, if any.
  Document(std::string source, std::string file, Scene scene);

  /// As it is now, with the events so far.
  [[nodiscard]] const TimedScene& now() const { return now_; }
  [[nodiscard]] const Scene& scene() const { return *now_.scene; }
  /// Before its events, with the user's edits.
  [[nodiscard]] const Scene& base() const { return *base_; }
  [[nodiscard]] const SharedScene& shared_base() const { return base_; }
  /// As it was opened or last saved.
  [[nodiscard]] const Scene& original() const { return *original_; }

  /// Makes the change from `before` to `after`, even if the scene has moved on from `before`.
  void edit(const Scene& before, const Scene& after);
  /// What has changed since the last call is one edit, for undo.
  void end_edit() { history_.record(base()); }
  void undo() { go_through(&History::undo); }
  void redo() { go_through(&History::redo); }
  [[nodiscard]] const History& history() const { return history_; }

  /// The run has played the events up to here.
  void follow(const TimedScene& played) { now_ = played; }
  /// The same, where the run has another scene for now.
  void play_until(double time);
  void restart();
  /// To the original, at its start.
  void revert();
  /// To an earlier time, with the edits made since, or without them.
  void roll_back(double time);
  void rewind(const TimedScene& earlier, const SharedScene& earlier_base);

  [[nodiscard]] int page() const { return scene().lesson.page; }
  /// By one beat. Returns the step that this tries or takes back. The page turns even if that then
  /// fails.
  std::optional<LessonStep> turn_page(int by);

  /// From a restart until `end_take`, every edit is kept as an event.
  void begin_take();
  void note_in_take(double time, const std::optional<Stir>& stir = {});
  /// Returns the number of events, or 0 if nothing was done and the scene is as it was.
  size_t end_take(double time);
  [[nodiscard]] bool is_taking() const { return take_ != nullptr; }
  [[nodiscard]] bool must_end_take() const {
    return take_ && (take_->is_full() || take_->start().domain.size != scene().domain.size);
  }

  /// The base, or the take so far.
  [[nodiscard]] Scene to_save() const;
  /// Whether closing would lose something. Another view of a scene that has no file is no loss.
  [[nodiscard]] bool is_modified() const;
  void mark_saved(const std::string& path);
  /// From an autosave, so that it counts as modified until it is saved.
  void mark_recovered() { is_recovered_ = true; }
  [[nodiscard]] bool is_recovered() const { return is_recovered_; }
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  void change_to(Scene changed);
  void set_base(Scene base, double time);
  void go_through(void (History::*move)(Scene&));
  Take& own_take();

  std::string source_;
  std::string file_;
  SharedScene original_;
  bool is_recovered_ = false;
  SharedScene base_;
  TimedScene now_;
  History history_;

  std::shared_ptr<Take> take_;
  SharedScene before_take_;
};

}  // namespace wakelab
