#include "sim/measure/batch.hpp"

#include <algorithm>

#include "sim/measure/dash.hpp"
#include "sim/measure/metrics.hpp"
#include "sim/measure/rest.hpp"
#include "sim/play/jump_watch.hpp"

#if defined(LOCOSIM_X86_KERNELS) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace locosim {
namespace {

bool onlySteers(const PreparedInput& prepared) {
  const Input& input = prepared.input;
  return prepared.intent.steering && ((input.held & ~button::run) | input.pressed | input.released) == 0 &&
         input.lock <= 0 && input.floor && input.surface == Surface{};
}

/// Fills the block with up to `count` frames, and says whether the stream ended.
bool record(InputStream& stream, const Stats& stats, std::size_t count, CachedInput& latest,
            std::vector<CachedInput>& block) {
  block.clear();
  for (Input input = latest.input; block.size() < count && stream.next(input);) {
    if (prepareInput(latest, input, stats) || latest.stickVersion == 0) ++latest.stickVersion;
    block.push_back(latest);
  }
  std::uint32_t stretch = 0;
  for (auto frame = block.rbegin(); frame != block.rend(); ++frame)
    frame->onlySteersFor = stretch = onlySteers(*frame) ? stretch + 1 : 0;
  return block.size() < count;
}

#ifdef LOCOSIM_X86_KERNELS
// These ask the operating system too, which must save the wide registers. xsimd 8 asks only the processor.
#ifdef _MSC_VER
bool supports(unsigned featureBits, unsigned savedRegisters) {
  constexpr int kSavesRegisters = 1 << 27;
  std::array<int, 4> basic{};
  std::array<int, 4> extended{};
  __cpuidex(basic.data(), 1, 0);
  if ((basic[2] & kSavesRegisters) == 0 || (_xgetbv(0) & savedRegisters) != savedRegisters) return false;
  __cpuidex(extended.data(), 7, 0);
  return (static_cast<unsigned>(extended[1]) & featureBits) == featureBits;
}
bool hasAvx2() { return supports(1U << 5U, 0x06); }
bool hasAvx512() { return supports(0xD0030000U, 0xE6); }
#else
bool hasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"); }
bool hasAvx512() {
  return hasAvx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}
#endif
#endif

std::vector<InstructionSet> detectInstructionSets() {
  std::vector<InstructionSet> sets;
#ifdef LOCOSIM_X86_KERNELS
  if (hasAvx512()) sets.push_back(InstructionSet::avx512);
  if (hasAvx2()) sets.push_back(InstructionSet::avx2);
  sets.push_back(InstructionSet::sse2);
#elif defined(LOCOSIM_ARM_KERNELS)
  sets.push_back(InstructionSet::neon);
#endif
  sets.push_back(InstructionSet::scalar);
  return sets;
}

/// Hands each frame's input to `play`, until that returns false.
template <class Play>
void forEachInput(const InputCache& cache, Play play) {
  InputCacheReader reader(cache);
  for (InputCacheReader::Block block = reader.next(); block.first != block.end; block = reader.next()) {
    for (const CachedInput& cached : std::span(block.first, block.end)) {
      if (!play(cached.input)) return;
    }
  }
}

Totals<float> playTraceAlone(const Stats& stats, const InputCache& cache, double fps) {
  Totals<float> totals;
  const std::unique_ptr<Character> character = beginMeasured(stats, fps, cache.facts().start);
  forEachInput(cache, [&](const Input& input) {
    addFrame(totals, character->step(input));
    return true;
  });
  return totals;
}

/// One character as a ManoeuvreWatch reads it.
struct WatchedCharacter {
  struct In {
    State state;
    bool operator[](State other) const { return state == other; }
  };
  In in;
  JumpWatch flight;
  In wasIn = in;
  float age = 0;
  Vec<float> position = {};
  Vec<float> velocity = {};
  float height = 0;
  float verticalVelocity = 0;

  void take(const Frame& frame, State state) {
    flight.take(frame);
    *this = {.in = {state},
             .flight = flight,
             .wasIn = in,
             .age = in[state] ? age + frame.input.dt : 0,
             .position = {frame.posX, frame.posZ},
             .velocity = {frame.velX, frame.velZ},
             .height = frame.posY,
             .verticalVelocity = frame.velY};
  }
  [[nodiscard]] float speed() const { return length(velocity); }
  [[nodiscard]] bool landed() const { return flight.landed(); }
};

Outcome<float> playDashAlone(const Stats& stats, double fps) {
  Player player = Player::atTopSpeed(stats, fps);
  const std::optional<Dash> dash = firstDash(player, stats.description(), topSpeedOf(stats, false, fps));
  if (!dash) return {};
  return {.frames = dash->ended ? 1.0F : 0.0F, .distance = dash->length, .applies = true};
}

/// Lets go of jump from frame `charge` on, unless that is 0.
Input withCharge(Input input, std::uint64_t frame, std::uint64_t charge) {
  if (charge == 0 || frame < charge) return input;
  input.held &= ~button::jump;
  if (frame == charge) input.released |= button::jump;
  return input;
}

Outcome<float> watchAlone(const Stats& stats, const ManoeuvreJob& job, double fps, int charge) {
  const Description& description = stats.description();
  const Move move = job.manoeuvre.move;
  const bool running = job.manoeuvre.running;
  const bool isJump = move == Move::jump || move == Move::hop;
  const float top = move == Move::hop ? 0 : topSpeedOf(stats, running, fps);
  const std::unique_ptr<Character> character =
      startsAtRest(move) ? beginAhead(stats, fps) : beginAtTopSpeed(stats, running, fps);
  ManoeuvreWatch<float> watch{move, top, move == Move::release ? topSpeedOf(stats, false, fps) : 0};
  WatchedCharacter seen{{character->frame().state}, JumpWatch(character->frame())};
  Rest rest(description, top);
  forEachInput(*job.cache, [&](const Input& input) {
    const Frame& frame =
        character->step(withCharge(input, character->frame().number, static_cast<std::uint64_t>(charge)));
    // Without a state for it, a glide is the time with the button held.
    seen.take(frame, move == Move::glide && !description.has(State::glide) ? State::glide : frame.state);
    if (isJump && stats.slope() != 0) seen.height -= seen.flight.startHeight();
    watch.restSpeed = rest.limitFor(move == Move::turn ? frame.velZ : frame.speed);
    return (isJump && !seen.flight.tookOff()) || watch.observe(input, seen);
  });
  if (isJump) watch.outcome.distance -= seen.flight.start();
  watch.outcome.applies = isJump ? seen.flight.tookOff() : watch.began;
  return watch.outcome;
}

Outcome<float> playManoeuvreAlone(const Stats& stats, const ManoeuvreJob& job, double fps) {
  if (!applies(job.manoeuvre, stats)) return {};
  const auto [move, running] = job.manoeuvre;
  if (move == Move::dash) return playDashAlone(stats, fps);
  const std::optional<JumpTiming> jump = move == Move::jump ? jumpTimingOf(stats, fps) : JumpTiming{};
  Outcome<float> outcome = watchAlone(stats, job, fps, jump ? jump->charge : 0);
  const bool needsTop = move != Move::hop && move != Move::backflip && move != Move::glide;
  const bool isLevel = stats.slope() == 0;
  if (!needsTop || (isLevel && stats.description().topSpeed)) return outcome;
  if (hasTopSpeed(stats, running, fps) && (isLevel || topSpeedOf(stats, running, fps) > 0)) return outcome;
  // What is done at top speed is never, for a character that has none. A jump still has its time and its height.
  outcome.distance = outcome.lowestSpeed = static_cast<float>(kNever);
  if (move != Move::jump) outcome.frames = 0;
  return outcome;
}

void playAlone(const BatchJob& job, std::size_t row, bool hasTotals) {
  const Stats& stats = job.presets[row];
  if (job.trace != nullptr && !hasTotals) job.totals[row] = playTraceAlone(stats, *job.trace, job.fps);
  for (const ManoeuvreJob& one : std::span(job.manoeuvres, job.manoeuvreCount))
    one.outcomes[row] = playManoeuvreAlone(stats, one, job.fps);
}

}  // namespace

#if defined(LOCOSIM_X86_KERNELS) && !defined(_MSC_VER)
bool hasSlowSquareRoot = (__builtin_cpu_init(), __builtin_cpu_is("intel"));
#else
bool hasSlowSquareRoot = false;
#endif

InputCache::InputCache(const InputSource& trace, std::optional<double> fps, const Stats& stats, std::size_t keptFrames)
    : trace_(trace), fps_(fps), stats_(stats), facts_(trace.facts()) {
  if (facts_.rawStick) requireRawStickRange(stats);
  if (facts_.setsSurface) requireSurface(stats.description());
  if (Input first; facts_.setsSurface && trace.play(fps)->next(first))
    requireSurface(stats.description(), first.surface);
  for (const StatId stat : stats.ids()) {
    if (stat->is(trait::readsStick)) stickStats_.push_back(stat);
  }
  CachedInput latest;
  keptAll_ = record(*trace.play(fps), stats, keptFrames, latest, kept_);
}

const TraceFacts& InputCache::facts() const { return facts_; }

bool InputCache::readsStickLike(const Stats& stats) const {
  return std::all_of(stickStats_.begin(), stickStats_.end(), [&](StatId stat) { return stats[stat] == stats_[stat]; });
}

InputCacheReader::InputCacheReader(const InputCache& cache) : cache_(cache) {}

InputCacheReader::~InputCacheReader() = default;

InputCacheReader::Block InputCacheReader::next() {
  constexpr std::size_t kBlockFrames = 128;
  if (!started_) {
    started_ = true;
    return {cache_.kept_.data(), cache_.kept_.data() + cache_.kept_.size()};
  }
  if (cache_.keptAll_) return {};
  if (!rest_) {
    rest_ = cache_.trace_.play(cache_.fps_);
    latest_ = cache_.kept_.back();
    Input skipped;
    for (std::size_t i = 0; i < cache_.kept_.size(); ++i) rest_->next(skipped);
  }

  record(*rest_, cache_.stats_, kBlockFrames, latest_, block_);
  return {block_.data(), block_.data() + block_.size()};
}

std::string_view nameOf(InstructionSet set) {
  constexpr std::array<std::string_view, 5> kNames{"avx512", "avx2", "sse2", "neon", "scalar"};
  return kNames.at(static_cast<std::size_t>(set));
}

const std::vector<InstructionSet>& availableInstructionSets() {
  static const std::vector<InstructionSet> sets = detectInstructionSets();
  return sets;
}

void playBatch(const BatchJob& job) {
  if (job.presetCount == 0) return;
  const Controller& controller = job.presets[0].controller();
  const bool played = controller.playBatch(job);
  const Cohort::Played together =
      job.cohort != nullptr && job.trace != nullptr ? job.cohort->playTrace(job) : Cohort::Played();
  for (std::size_t row = 0; row < job.presetCount; ++row) {
    // A batch starts its manoeuvres at the stated speeds.
    if (played && (job.manoeuvreCount == 0 || controller.keepsStatedSpeeds(job.presets[row]))) continue;
    try {
      const bool hasTotals = !together.presets.empty() && together.presets[row] &&
                             (together.movesByItsVelocity || !misreportsItsMotion(job.presets[row], job.fps));
      playAlone(job, row, hasTotals);
    } catch (StepFailure& failure) {
      failure.preset = job.presets + row;
      if (job.failed == nullptr) throw;
      job.failed[row] = 1;
    }
  }
}

}  // namespace locosim
