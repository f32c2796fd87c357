#include "controllers/script/script.hpp"

#include <algorithm>

#include "controllers/script/player.hpp"

namespace locosim::script {
namespace {

class Script final : public Controller {
 public:
  Script(const std::string& name, const std::string& path, std::string source) : source_(std::move(source)) {
    players_.push_back(std::make_unique<Player>(name, path, source_, declared_));
    players_.back()->busy = false;
  }

  [[nodiscard]] const Description& description() const override { return declared_->description; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return borrow()->step(stats, prepared, body);
  }

  StepResult explain(const Stats& stats, const PreparedInput& prepared, Body& body, Explanation& into) const override {
    return borrow()->explain(stats, prepared, body, into);
  }

  [[nodiscard]] Body spawn(const Stats& stats, const Start& start) const override {
    Body body = Controller::spawn(stats, start);
    if (declared_->setsState && description().parent == nullptr) body.state = description().states.front();
    if (declared_->hasStart) borrow()->start(stats, body);
    return body;
  }

  void correctState(const Stats& stats, const Input& input, const Body& before, State state,
                    Body& body) const override {
    if (description().parent != nullptr) description().parent->correctState(stats, input, before, state, body);
    body.state = state;
  }

  void land(const Stats& stats, Body& body) const override {
    description().parent != nullptr ? description().parent->land(stats, body) : Controller::land(stats, body);
  }

 private:
  struct GiveBack {
    void operator()(Player* player) const { player->busy.store(false, std::memory_order_release); }
  };
  using Loan = std::unique_ptr<Player, GiveBack>;

  /// A player keeps nothing between frames, so any free one will do; the one that this thread had last is quickest.
  [[nodiscard]] Loan borrow() const {
    thread_local const Script* lastScript = nullptr;
    thread_local Player* last = nullptr;
    const auto take = [](Player* player) { return !player->busy.exchange(true, std::memory_order_acquire); };
    if (lastScript == this && take(last)) return Loan(last);
    const std::lock_guard lock(mutex_);
    const auto free =
        std::find_if(players_.begin(), players_.end(), [&](const auto& player) { return take(player.get()); });
    last = free != players_.end()
               ? free->get()
               : players_
                     .emplace_back(std::make_unique<Player>(description().name, description().path, source_, declared_))
                     .get();
    lastScript = this;
    return Loan(last);
  }

  std::string source_;
  mutable std::unique_ptr<Declarations> declared_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Player>> players_;
};

}  // namespace

std::unique_ptr<Controller> load(const std::string& name, const std::string& path, std::string source) {
  return std::make_unique<Script>(name, path, std::move(source));
}

void sendOutputTo(std::function<void(const std::string&)> sink) { printSink = std::move(sink); }

}  // namespace locosim::script
