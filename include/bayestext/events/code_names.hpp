#pragma once

// Short names for the event codes of WEIS (McClelland; extended by Tomlinson) and CAMEO (Schrodt,
// Gerner and others), written by a language model from general knowledge.

#include <bayestext/core/word_labels.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/code_number.hpp>

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

enum class CodeNames : std::uint8_t { automatic, cameo, weis, none };

namespace detail {

inline constexpr std::string_view weis_names =
    "01 yield; 011 surrender; 012 retreat; 013 admit a wrong; 014 accept a ceasefire; 015 give up "
    "power; 02 comment; 021 decline to comment; 022 gloomy comment; 023 neutral comment; 024 "
    "hopeful comment; 025 explain a position; 026 appoint or elect; 027 change the rules; 03 "
    "consult; 031 meet; 032 visit; 033 host a visit; 034 vote; 04 approve; 041 praise; 042 back a "
    "policy; 043 rally in support; 05 promise; 051 promise policy support; 052 promise material "
    "support; 053 promise other support; 054 reassure; 055 promise rights; 06 grant; 061 "
    "apologise; 062 invite; 063 give asylum; 064 grant recognition; 065 call a truce; 066 release "
    "or return; 067 grant a position; 07 reward; 071 give economic aid; 072 give military aid; 073 "
    "give other aid; 08 agree; 081 make an agreement; 082 agree on future steps; 083 form an "
    "alliance; 084 merge; 09 request; 091 ask for information; 092 ask for policy help; 093 ask "
    "for material help; 094 call for action; 095 plead; 096 ask for a policy change; 097 ask for "
    "rights; 10 propose; 101 offer a plan; 102 urge; 11 reject; 111 turn down; 112 refuse; 113 "
    "defy the law; 12 accuse; 121 criticise; 122 denounce; 123 investigate; 13 protest; 131 "
    "complain; 132 protest formally; 133 symbolic protest; 14 deny; 141 deny a charge; 142 deny a "
    "policy or role; 15 demand; 151 give an order; 152 claim rights; 16 warn; 161 warn of a "
    "policy; 162 warn of a problem; 17 threaten; 171 vague threat; 172 threaten sanctions; 173 "
    "threaten force; 174 ultimatum; 18 demonstrate; 181 civilian demonstration; 182 show of force; "
    "19 reduce relations; 191 cancel a plan; 192 cut routine ties; 193 cut aid; 194 halt talks; "
    "195 break off relations; 196 strike; 197 censor; 198 withdraw; 20 expel; 201 expel people; "
    "202 expel a group; 203 ban a group; 21 seize; 211 seize a position; 212 arrest; 213 kidnap; "
    "22 use force; 221 destroy property; 222 non-military violence; 223 military clash; 224 riot; "
    "225 assassinate or torture; 226 attempt a coup";

inline constexpr std::string_view cameo_names =
    "01 statement; 011 decline to comment; 012 gloomy comment; 013 hopeful comment; 014 weigh an "
    "option; 015 claim responsibility; 016 deny responsibility; 017 symbolic act; 018 express "
    "sympathy; 019 express accord; 02 appeal; 021 ask for cooperation; 0211 ask for economic ties; "
    "0212 ask for military ties; 0213 ask for legal cooperation; 0214 ask for intelligence "
    "sharing; 022 ask for backing; 023 ask for aid; 0231 ask for economic aid; 0232 ask for "
    "military aid; 0233 ask for relief aid; 0234 ask for peacekeepers; 024 ask for reform; 0241 "
    "ask for new leaders; 0242 ask for a policy change; 0243 ask for rights; 0244 ask for regime "
    "change; 025 ask to yield; 0251 ask for eased restrictions; 0252 ask for eased dissent; 0253 "
    "ask for a release; 0254 ask for eased sanctions; 0255 ask for outside involvement; 0256 ask "
    "for de-escalation; 026 ask for talks; 027 ask to settle; 028 ask for mediation; 03 intend to "
    "cooperate; 031 offer cooperation; 0311 offer economic ties; 0312 offer military ties; 0313 "
    "offer legal cooperation; 0314 offer intelligence sharing; 032 offer backing; 033 offer aid; "
    "0331 offer economic aid; 0332 offer military aid; 0333 offer relief aid; 0334 offer "
    "peacekeepers; 034 offer reform; 0341 offer new leaders; 0342 offer a policy change; 0343 "
    "offer rights; 0344 offer regime change; 035 offer to yield; 0351 offer eased restrictions; "
    "0352 offer eased dissent; 0353 offer a release; 0354 offer eased sanctions; 0355 offer "
    "outside involvement; 0356 offer de-escalation; 036 plan talks; 037 offer to settle; 038 "
    "welcome mediation; 039 offer to mediate; 04 consult; 041 phone call; 042 visit; 043 host a "
    "visit; 044 meet elsewhere; 045 mediate; 046 negotiate; 05 diplomatic cooperation; 051 praise; "
    "052 speak in defence; 053 rally support; 054 grant recognition; 055 apologise; 056 forgive; "
    "057 sign an agreement; 06 material cooperation; 061 economic cooperation; 062 military "
    "cooperation; 063 legal cooperation; 064 share intelligence; 07 give aid; 071 give economic "
    "aid; 072 give military aid; 073 give relief aid; 074 send peacekeepers; 075 give asylum; 08 "
    "yield; 081 ease restrictions; 0811 restore freedoms; 0812 lift a ban; 0813 lift a curfew; "
    "0814 lift an emergency; 082 ease dissent; 083 concede reform; 0831 concede new leaders; 0832 "
    "concede a policy change; 0833 concede rights; 0834 concede regime change; 084 release or "
    "return; 0841 release people; 0842 return property; 085 ease sanctions; 086 let outsiders in; "
    "0861 admit peacekeepers; 0862 admit inspectors; 0863 admit relief; 087 de-escalate; 0871 call "
    "a truce; 0872 ease a blockade; 0873 demobilise; 0874 retreat or surrender; 09 investigate; "
    "091 probe crime; 092 probe rights abuses; 093 probe military action; 094 probe war crimes; 10 "
    "demand; 101 demand cooperation; 1011 demand economic ties; 1012 demand military ties; 1013 "
    "demand legal cooperation; 1014 demand intelligence sharing; 102 demand backing; 103 demand "
    "aid; 1031 demand economic aid; 1032 demand military aid; 1033 demand relief aid; 1034 demand "
    "peacekeepers; 104 demand reform; 1041 demand new leaders; 1042 demand a policy change; 1043 "
    "demand rights; 1044 demand regime change; 105 demand concessions; 1051 demand eased "
    "restrictions; 1052 demand eased dissent; 1053 demand a release; 1054 demand eased sanctions; "
    "1055 demand outside involvement; 1056 demand de-escalation; 106 demand talks; 107 demand a "
    "settlement; 108 demand mediation; 11 disapprove; 111 criticise; 112 accuse; 1121 accuse of "
    "crime; 1122 accuse of rights abuses; 1123 accuse of aggression; 1124 accuse of war crimes; "
    "1125 accuse of spying; 113 rally opposition; 114 complain formally; 115 sue; 116 find guilty; "
    "12 reject; 121 refuse cooperation; 1211 refuse economic ties; 1212 refuse military ties; 1213 "
    "refuse legal cooperation; 122 refuse aid; 1221 refuse economic aid; 1222 refuse military aid; "
    "1223 refuse relief aid; 1224 refuse peacekeepers; 123 refuse reform; 1231 refuse new leaders; "
    "1232 refuse a policy change; 1233 refuse rights; 1234 refuse regime change; 124 refuse to "
    "yield; 1241 refuse eased restrictions; 1242 refuse eased dissent; 1243 refuse a release; 1244 "
    "refuse eased sanctions; 1245 refuse outside involvement; 1246 refuse de-escalation; 125 "
    "refuse talks; 126 refuse mediation; 127 reject a peace plan; 128 defy the law; 129 veto; 13 "
    "threaten; 131 non-military threat; 1311 threaten to cut aid; 1312 threaten sanctions; 1313 "
    "threaten to cut ties; 132 threaten restrictions; 1321 threaten to curb freedoms; 1322 "
    "threaten a ban; 1323 threaten a curfew; 1324 threaten martial law; 133 threaten protest; 134 "
    "threaten to halt talks; 135 threaten to halt mediation; 136 threaten to bar outsiders; 137 "
    "threaten repression; 138 threaten force; 1381 threaten a blockade; 1382 threaten occupation; "
    "1383 threaten irregular violence; 1384 threaten an attack; 1385 threaten mass destruction; "
    "139 ultimatum; 14 protest; 141 demonstrate; 1411 rally for new leaders; 1412 rally for a "
    "policy change; 1413 rally for rights; 1414 rally for regime change; 142 hunger strike; 1421 "
    "fast for new leaders; 1422 fast for a policy change; 1423 fast for rights; 1424 fast for "
    "regime change; 143 strike or boycott; 1431 strike for new leaders; 1432 strike for a policy "
    "change; 1433 strike for rights; 1434 strike for regime change; 144 block a passage; 1441 "
    "blockade for new leaders; 1442 blockade for a policy change; 1443 blockade for rights; 1444 "
    "blockade for regime change; 145 riot; 1451 riot for new leaders; 1452 riot for a policy "
    "change; 1453 riot for rights; 1454 riot for regime change; 15 show of force; 151 police "
    "alert; 152 military alert; 153 police build-up; 154 military build-up; 155 cyber build-up; 16 "
    "reduce relations; 161 cut diplomatic ties; 162 cut aid; 1621 cut economic aid; 1622 cut "
    "military aid; 1623 cut relief aid; 163 impose sanctions; 164 halt talks; 165 halt mediation; "
    "166 expel or withdraw; 1661 remove peacekeepers; 1662 remove inspectors; 1663 remove aid "
    "agencies; 17 coerce; 171 seize or damage property; 1711 confiscate; 1712 destroy property; "
    "172 impose restrictions; 1721 curb freedoms; 1722 ban parties; 1723 impose a curfew; 1724 "
    "impose martial law; 173 arrest; 174 deport; 175 repress; 176 cyber attack; 18 assault; 181 "
    "kidnap; 182 physical assault; 1821 sexual assault; 1822 torture; 1823 kill by assault; 183 "
    "bombing; 1831 suicide bombing; 1832 vehicle bombing; 1833 roadside bombing; 1834 location "
    "bombing; 184 use human "
    "shields; 185 attempt assassination; 186 assassinate; 19 fight; 191 blockade; 192 occupy; 193 "
    "small arms fire; 194 artillery and tanks; 195 air strike; 1951 guided air strike; 1952 drone "
    "strike; 196 break a ceasefire; 20 mass violence; 201 mass expulsion; 202 mass killing; 203 "
    "ethnic cleansing; 204 weapons of mass destruction; 2041 chemical or biological attack; 2042 "
    "nuclear attack";

}  // namespace detail

/// A root such as 19 and its catch-all code, 190, have one name.
inline WordLabels code_names(CodeNames scheme) {
  WordLabels names;
  if (scheme != CodeNames::cameo && scheme != CodeNames::weis) return names;
  for (const auto part : std::views::split(
           scheme == CodeNames::cameo ? detail::cameo_names : detail::weis_names, ';')) {
    const std::string_view entry = std::string_view(part).substr(part.front() == ' ' ? 1 : 0);
    const std::string code(entry.substr(0, entry.find(' ')));
    names[code] = entry.substr(code.size() + 1);
    if (code.size() == 2) names[code + '0'] = names[code];
  }
  return names;
}

/// The scheme that names nineteen in twenty of the events and more of them than the other does, if
/// either is such.
inline CodeNames scheme_of_codes(const Corpus& corpus) {
  const std::vector<Index> counts = corpus.frequencies();
  const auto named = [&](CodeNames scheme) {
    const WordLabels names = code_names(scheme);
    Index events = 0;
    for (Index w = 0; w < std::ssize(counts); ++w)
      events += names.contains(corpus.vocabulary()[w]) ? counts[w] : 0;
    return events;
  };
  const Index cameo = named(CodeNames::cameo);
  const Index weis = named(CodeNames::weis);
  // Small whole numbers could be anything.
  bool has_zeros = false;
  for (Index w = 0; w < std::ssize(counts); ++w)
    has_zeros = has_zeros || has_leading_zero(corpus.vocabulary()[w]);
  if (!has_zeros || cameo == weis || 20 * std::max(cameo, weis) < 19 * corpus.all_tokens())
    return CodeNames::none;
  return cameo > weis ? CodeNames::cameo : CodeNames::weis;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
