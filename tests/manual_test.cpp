// What the manual and the help show is run, so that it stays true.
#include <algorithm>
#include <filesystem>

#include "base/words.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

struct Shown {
  std::string command;
  std::vector<std::string> output;
  int status = 0;
};

constexpr std::string_view kStatusLead = "(exit status ";

/// Each `$ command` in a console block, with the lines below it. It must exit with 0 unless one of them says otherwise.
std::vector<Shown> commandsIn(const std::string& page) {
  std::vector<Shown> shown;
  bool inConsole = false;
  for (const std::string& line : linesOf(contentsOf(projectPath(page)))) {
    if (line.starts_with("```")) {
      inConsole = line == "```console";
    } else if (inConsole && line.starts_with("$ ")) {
      shown.push_back({line.substr(2), {}});
    } else if (inConsole && line.starts_with(kStatusLead)) {
      shown.back().status = std::stoi(line.substr(kStatusLead.size()));
    } else if (inConsole) {
      shown.back().output.push_back(line);
    }
  }
  return shown;
}

/// cmd.exe has no single quotes, and takes < and > outside double quotes for itself.
bool worksInCmd(const std::string& command) {
  const std::vector<std::string> pieces = split(command, '"');
  for (std::size_t i = 0; i < pieces.size(); i += 2) {
    if (pieces[i].find_first_of("'<>$\\") != std::string::npos) return false;
  }
  return true;
}

/// The examples in the help whose answer is no, by how they begin.
constexpr auto kAnswerNo = std::to_array<std::string_view>(
    {"audit", "diff", "verify --preset PlayerStats.asset", "verify --log play.csv --raw-stick"});

class Manual : public Sandbox {
 protected:
  /// The lines shown must come in that order, with any others between them. "..." ends a line early.
  void follow(const std::string& page) {
    const std::vector<Shown> shown = commandsIn(page);
    EXPECT_FALSE(shown.empty()) << page;
    outputOf("cp -r $PROJECT/docs/walkthrough/* $PROJECT/tests/data/godot4/caves .");
    for (const Shown& step : shown) {
      const Result result = shell(step.command + " 2>&1");
      EXPECT_EQ(result.status, step.status) << step.command << '\n' << result.out;
      EXPECT_PRED1(worksInCmd, step.command);
      std::size_t place = 0;
      for (const std::string& line : step.output) {
        place = ('\n' + result.out)
                    .find('\n' + (line.ends_with("...") ? line.substr(0, line.size() - 3) : line + '\n'), place);
        ASSERT_NE(place, std::string::npos) << page << " shows\n"
                                            << line << "\nbut " << step.command << " gives\n"
                                            << result.out;
      }
    }
  }
};

TEST_F(Manual, ReadmeIsTrue) { follow("README.md"); }

TEST_F(Manual, WalkthroughIsTrue) { follow("docs/walkthrough.md"); }

TEST_F(Manual, PagesShowTheirWholeFiles) {
  const auto shows = [](const std::string& page, const std::string& file) {
    return has(contentsOf(projectPath("docs/" + page)), contentsOf(projectPath("docs/walkthrough/" + file)));
  };
  EXPECT_TRUE(shows("2d.md", "player.lua"));
  EXPECT_TRUE(shows("world.md", "climber.lua"));
  EXPECT_TRUE(shows("world.md", "course.json"));
}

TEST_F(Manual, OtherPagesAreTrue) {
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("docs"))) {
    const std::string page = "docs/" + entry.path().filename().string();
    if (page.ends_with(".md") && page != "docs/walkthrough.md" && !commandsIn(page).empty()) follow(page);
  }
}

TEST_F(Manual, TheRecipeForGitHubWorks) {
  for (const std::string page : {"regression", "godot"})
    write(page + ".sh", outputOf("sed -n '/^```yaml/,/^```$/s/^    //p' $PROJECT/docs/" + page + ".md"));
  // As on a runner, the checkout holds one commit and each step has a shell of its own.
  const Result result = shell(
      R"(set -e; mkdir origin temp; export RUNNER_TEMP=$PWD/temp GITHUB_STEP_SUMMARY=$PWD/summary
      echo earlier > summary; cd origin; cp -r $PROJECT/tests/data/godot4/caves .; git init -q
      commit() { git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a; }
      locosim check movement.json --init --preset caves/level.tscn; commit
      sed -i 's/128.0/144.0/' caves/level.tscn; commit
      git clone -q --depth 1 "file://$PWD" ../checkout; cd ../checkout
      sh -e ../regression.sh || echo $? > ../status; sh -e ../godot.sh)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(read("status"), "1\n");
  EXPECT_TRUE(has(read("checkout/movement.xml"), "<failure"));
  EXPECT_TRUE(read("summary").starts_with("earlier\n"));
  EXPECT_TRUE(has(read("summary"), "top_speed"));
  EXPECT_TRUE(has(read("summary"), "144"));
}

TEST_F(Manual, EveryExampleInTheHelpRuns) {
  outputOf(R"(cp $PROJECT/docs/walkthrough/* $PROJECT/tests/data/logs/* .
              locosim convert play.preset.json -o hero.json; locosim convert hero.json --patch PlayerStats.asset
              echo '{"cases": [{"name": "zigzag", "trace": "zigzag", "golden": "z.csv"}]}' > suite.json; locosim check suite.json --update
              locosim --trace jump -o before.csv; for f in after.{csv,json}; do locosim --trace jump --preset run -o $f; done
              locosim sweep --vary runningTurningDrag=10,20 -o sweep.csv)");
  const auto examples = linesOf(outputOf("grep '^  locosim ' $PROJECT/docs/commands.md"));
  EXPECT_GT(examples.size(), 30U);
  for (const std::string& example : examples) {
    const Result result = shell(example);
    const auto isMeant = [&](std::string_view start) { return example.starts_with("  locosim " + std::string(start)); };
    EXPECT_EQ(result.status, std::any_of(kAnswerNo.begin(), kAnswerNo.end(), isMeant) ? 1 : 0) << example << '\n'
                                                                                               << result.err;
    EXPECT_PRED1(worksInCmd, example);
  }
}

TEST_F(Manual, ReferenceIsCurrent) {
  outputOf("$PROJECT/scripts/make-reference.sh locosim .");
  for (const std::string& page : files())
    EXPECT_TRUE(read(page) == contentsOf(projectPath("docs/" + page)))
        << page << " is stale; run scripts/make-reference.sh";
  EXPECT_EQ(files().size(), 2U);
}

TEST_F(Manual, LinksLeadSomewhere) {
  const auto links = linesOf(outputOf(R"(cd $PROJECT; grep -oP '\]\(\K(?!http)[^)]+' README.md docs/*.md)"));
  EXPECT_GT(links.size(), 30U);
  for (const std::string& link : links) {
    const std::filesystem::path page = projectPath(split(link, ':').at(0));
    const std::vector<std::string> parts = split(split(link, ':').at(1), '#');
    const std::filesystem::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
    ASSERT_TRUE(std::filesystem::exists(target)) << link;
    if (parts.size() == 1) continue;
    std::string headings = lowercase(contentsOf(target));
    std::replace(headings.begin(), headings.end(), ' ', '-');
    std::erase_if(headings, [](char mark) { return mark == '\'' || mark == '`' || mark == ','; });
    EXPECT_NE(headings.find("#-" + parts[1] + '\n'), std::string::npos) << link;
  }
}

}  // namespace
}  // namespace locosim::test
