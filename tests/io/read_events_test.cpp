#include "support/check.hpp"
#include "support/files.hpp"

namespace bayestext::test {
namespace {

std::string events_in(std::string_view text, const io::EventFileOptions& options = {}) {
  const Scratch scratch;
  const EventLog log = io::read_events({scratch.write("in.csv", text)}, options);
  std::string found;
  for (const Event& e : log.events) {
    found += concat(to_string(e.date), ' ', log.actors[e.source], ' ', log.actors[e.target], ' ',
                    log.words[e.word], ';');
  }
  for (const auto& [reason, rows] : log.dropped) found += concat(reason, '=', rows, ';');
  return found;
}

std::string dated(const std::string& first, const std::string& second) {
  return concat("date\tsource\ttarget\tword\n", first, "\tA\tB\t010\n", second, "\tB\tA\t10\n");
}

constexpr std::string_view two_events = "2021-03-04 A B 010;2021-12-25 B A 10;";

}  // namespace

TEST_CASE("an event table reads the same however it was saved") {
  for (const char* text :
       {"date,source,target,word\n2021-03-04,A,B,010\n2021-12-25,B,A,10",
        "\xEF\xBB\xBF"
        "Date;SOURCE;Target;Word\r\n2021-03-04;A;B;010\r\n;;;\r\n2021-12-25;B;A;10\r\n",
        "My events, "
        "2021\r\rword|extra|date|target|source\r010|x|2021-03-04|B|A\r10||2021-12-25|A|B\r",
        "\"date\", \"source\", \"target\", \"word\",\n\"2021-03-04\", \"A\" ,B, 010 "
        ",\ndate,source,target,word\n2021-12-25,B,A,10,,\n"}) {
    CHECK(events_in(text) == two_events);
  }
  CHECK(events_in("d\t1\t2021-03-04\tA\tB\t[\"x\",\"y\"]\n", {.format = io::EventFormat::acl}) ==
        "2021-03-04 A B [\"x\",\"y\"];");
  CHECK(events_in("when,source,target,code\n2021-03-04,A,B,13y\n",
                  {.date_column = "When", .word_column = "code"}) == "2021-03-04 A B 13y;");
}

TEST_CASE("an actor takes its commonest spelling") {
  CHECK(events_in("date,source,target,word\n2021-03-04,usa,Iraq.,x\n2021-03-04,USA,Iraq,X\n2021-03-"
                  "04,Iraq,USA,x\n") ==
        "2021-03-04 USA Iraq x;2021-03-04 USA Iraq X;2021-03-04 Iraq USA x;");
}

TEST_CASE("dates may be spelled in any way that leaves no doubt") {
  CHECK(events_in(dated("2021/3/4", "20211225")) == two_events);
  CHECK(events_in(dated("2021-03-04T23:00:00Z", "2021-12-25 00:00:00")) == two_events);
  CHECK(events_in(dated("4 March 2021", "Dec 25, 2021")) == two_events);
  CHECK(events_in(dated("04-Mar-21", "25DEC2021")) == two_events);
  CHECK(events_in(dated("04/03/2021", "25/12/2021")) == two_events);
  CHECK(events_in(dated("3/4/2021", "12/25/2021")) == two_events);
  CHECK(events_in(dated("04.03.21", "25.12.21"), {.date_format = "%d.%m.%y"}) == two_events);
  check_refused([] { events_in(dated("03/04/2017", "2017-05-06")); },
                {"line 2", "03/04/2017", "--date-format"});
  check_refused([] { events_in(dated("13/04/2017", "04/13/2017")); },
                {"line 2", "day first", "line 3"});
}

TEST_CASE("a bad row is named, or counted on request") {
  for (const std::string date :
       {"2021-02-30", "20210-01-04", "0201-01-04", "44200", "2021-01-045", "soon"}) {
    check_refused([&] { events_in(dated("2021-01-04", date)); },
                  {"in.csv, line 3, column 1 (date)", date});
  }
  const char* gaps =
      "date,source,target,word\n2021-01-04,A,,x\n,A,B,x\nsoon,A,B,x\n2021-01-04,A,B,x\n";
  check_refused([&] { events_in(gaps); }, {"line 2, column 3 (target): is blank"});
  CHECK(events_in(gaps, {.skip_bad_rows = true}) ==
        "2021-01-04 A B x;bad date=1;blank date=1;blank target=1;");
  check_refused([] { events_in("date,source,target,word\n2021-01-04,A,B,x,y\n"); },
                {"line 2: has 5 fields; expected 4"});
  check_refused([] { events_in("date,source,target,word\n2021-01-04,A,B,\"x\n"); },
                {"line 2", "quote"});
  check_refused([] { events_in("date,source,target,code\n"); }, {"no column \"word\""});
  check_refused([] { events_in("date,source,target,word,Word\n"); }, {"exactly one \"word\""});
  check_refused([] { events_in("date,source,target,word\ncaf\xE9\n"); }, {"line 2", "UTF-8"});
}

TEST_CASE("event columns may go by position, with or without a header") {
  const io::EventFileOptions options{io::EventFormat::table, "2", "3", "4", "1"};
  const std::string rows = "010,2021-03-04,A,B\n10,2021-12-25,B,A\n";
  CHECK(events_in(rows, options) == two_events);
  CHECK(events_in("code,day,from,to\n" + rows, options) == two_events);
  CHECK(events_in(dated("44259", "44555"), {.date_format = "excel"}) == two_events);
}

TEST_CASE("exports of ICEWS, GDELT and KEDS count the rows that are no event between countries") {
  using enum io::EventFormat;
  CHECK(events_in("Event ID\tEvent Date\tSource Country\tCAMEO Code\tTarget Country\n"
                  "1\t2018-01-01\tChad\t42\tMali\n2\t2018-01-01\tNA\t190\tMali\n3\t2018-01-"
                  "02\tChad\t190\t\n",
                  {icews}) == "2018-01-01 Chad Mali 042;no source country=1;no target country=1;");
  for (const std::size_t fields : {57, 58, 61}) {
    std::vector<std::string> row(fields, "x");
    row[1] = "20140701";
    row[6] = "\"caf\xE9";
    row[7] = "FRA";
    row[17] = "DEU";
    row[26] = "0231";
    const std::string whole = joined(row, "\t");
    row[17].clear();
    CHECK(events_in(whole + '\n' + joined(row, "\t"), {gdelt}) ==
          "2014-07-01 FRA DEU 0231;no target country=1;");
  }
  check_refused([] { events_in("1\t20140701\tFRA\n", {gdelt}); }, {"line 1", "57, 58 or 61"});
  CHECK(events_in("790415\tDOC\tDOC\t999\tnote\r790415\tISRGOV\tLEB\t223\r020101\tLEB\tISR\t031\r",
                  {.format = keds, .actor_letters = 3}) ==
        "1979-04-15 ISR LEB 223;2002-01-01 LEB ISR 031;comment=1;");
}

TEST_CASE("gzipped files are read, and a cut one is refused") {
  const Scratch scratch;
  const io::Path path = scratch / "in.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, dated("2021-03-04", "2021-12-25").c_str());
  gzclose(file);
  CHECK(io::read_events({path, path}).events.size() == 4);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 6);
  check_refused([&] { io::read_events({path}); }, {"in.gz", "unexpected end"});
  check_refused([&] { io::read_events({scratch / "absent"}); }, {"absent", "No such file"});
}

}  // namespace bayestext::test
