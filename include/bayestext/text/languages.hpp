#pragma once

// Stop lists, written by a language model from general knowledge.

#include <bayestext/core/types.hpp>

#include <array>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// The lists have spaces between their words.
struct Language {
  std::string_view name;
  /// Of ISO 639-1.
  std::string_view code;
  /// Articles, prepositions and auxiliaries.
  std::string_view grammar;
  /// Pronouns, negations, adverbs and the like, which say little of a topic and much of a stance.
  std::string_view voice;
};

inline constexpr auto languages = std::to_array<Language>({
    {"english", "en",
     "a an the and or of to in on at by for with from as into about than then that this these "
     "those there is are was were be been being am has have had do does did will would can "
     "could should may might must shall which who whom if because such some any all each other "
     "more most own same up out over just very only",
     "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him "
     "his himself she her hers herself it its itself they them their theirs themselves one "
     "ones oneself no not nor never none nothing nobody nowhere neither either both but so yet "
     "though although however therefore thus hence otherwise nevertheless moreover furthermore "
     "meanwhile besides whereas while whilst whether unless until till since once what "
     "whatever when whenever where wherever why how whose whoever whichever here now again "
     "also too even still already always often sometimes ever almost enough rather quite "
     "perhaps maybe indeed instead else well really actually simply mostly anyway somehow "
     "together alone away back yes yeah oh ok okay please above across after against along "
     "among amongst around before behind below beneath beside between beyond despite down "
     "during except inside near off onto outside per through throughout toward towards under "
     "upon via within without another others every everyone everybody everything everywhere "
     "someone somebody something somewhere anyone anybody anything anywhere few many much "
     "several less least lot lots whole first last next former latter two three four five six "
     "seven eight nine ten doing done having cannot ought get gets got getting go goes going "
     "gone went make makes made making take takes took taken give gives gave given put let see "
     "seem seems seemed become becomes became come comes came keep like say says said etc e.g "
     "i.e mr mrs ms thereby therein thereof thereto thereafter hereby herein whereby wherein "
     "i'm i've i'd i'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's "
     "it'd it'll we're we've we'd we'll they're they've they'd they'll that's that'll there's "
     "here's what's who's where's how's let's isn't aren't wasn't weren't hasn't haven't "
     "hadn't don't doesn't didn't won't wouldn't can't couldn't shouldn't mustn't ain't "
     "would've could've should've im ive dont doesnt didnt isnt cant wont thats youre"},
    {"arabic", "ar",
     "في من إلى على عن مع و أو ثم أن إن أنه أنها بأن كان كانت يكون تكون كانوا هذا هذه ذلك تلك "
     "هؤلاء الذي التي الذين كل بعض قد وقد لقد كما حتى إذا لو بين عند بعد قبل خلال حول منذ حيث "
     "وفي ومن وعلى وكان وأن أي أكثر",
     "أنا نحن أنت أنتم هو هي هم هما وهو وهي لا لم لن ليس ليست ما ولا ولم وما غير لكن ولكن بل "
     "فقط أيضا جدا هنا هناك الآن هل ماذا لماذا كيف متى أين نعم له لها لهم لي لنا لك به بها فيه "
     "فيها منه منها عليه عليها إليه عنه مثل ضد دون تحت فوق لدى أما إلا إذ أم لأن عندما مما تم "
     "يتم يمكن قال وقال يا"},
    {"chinese", "zh",
     "的 地 得 了 着 过 是 在 有 和 与 及 以及 或 或者 把 被 对 对于 从 向 到 为 为了 以 于 由 "
     "之 其 所 这 那 这个 那个 这些 那些 这样 这种 一 个 一个 一些 一种 等 中 上 下 将 会 能 "
     "可以 而 并 因为 所以 如果 都 就 很 更 最 著 過 與 對 從 為 於 這 這個 個 一個 將 會 因為",
     "我 你 您 他 她 它 我们 你们 他们 她们 它们 们 我的 你的 他的 自己 不 没 没有 不是 也 还 "
     "又 再 才 只 但 但是 可是 而且 虽然 然后 就是 还是 都是 也是 已经 吗 呢 吧 啊 呀 什么 "
     "怎么 为什么 哪 谁 这里 那里 要 让 给 来 去 说 时 后 里 多 各 每 该 此 我們 你們 他們 們 "
     "沒 沒有 還 已經 嗎 什麼 來 說 時 後 讓 給"},
    {"dutch", "nl",
     "de het een en of van in op aan te met voor door bij uit naar om over tot als dan dat die "
     "dit deze er is zijn was waren ben bent wordt worden werd werden geweest heeft hebben heb "
     "had hadden zal zullen zou zouden kan kunnen kon moet moeten mag omdat alle elke andere "
     "meer veel zeer",
     "ik mij me mijn jij je jou jouw u uw hij hem zij ze haar wij we ons onze jullie hun hen "
     "zich zelf men niet geen nooit niets nee ja maar ook nog al wel toch dus want nu hier "
     "daar toen zo heel even eens weer alleen altijd wat wie waar wanneer waarom hoe welke "
     "iets alles iemand na onder tegen tussen zonder tijdens sinds af toe mee wil gaat gaan "
     "doen"},
    {"french", "fr",
     "le la les l' un une des du de d' au aux et ou à en dans sur par pour avec chez que qu' "
     "qui dont ce c' cet cette ces cela ça y est sont était étaient été être sera seront "
     "serait soit suis es sommes êtes a ont ai as avons avez avait avaient avoir eu aura "
     "aurait peut peuvent doit comme si parce tout tous toute toutes autre autres même plus "
     "très",
     "je j' me m' moi tu te t' toi il elle on nous vous ils elles lui eux se s' soi leur leurs "
     "mon ma mes ton ta tes son sa ses notre nos votre vos ne n' pas non oui jamais rien aucun "
     "aucune ni mais donc car alors aussi encore déjà toujours bien peu trop moins beaucoup "
     "ici là puis ainsi quand où quoi comment pourquoi quel quelle quels quelles celui celle "
     "ceux celles chaque quelque quelques sans sous entre vers contre depuis pendant avant "
     "après lors selon jusqu' lorsque lorsqu' puisque puisqu' fait faire dit est-ce"},
    {"german", "de",
     "der die das den dem des ein eine einen einem einer eines und oder von vom zu zum zur in "
     "im ins an am auf aus bei beim mit nach für über um als dass daß dies diese dieser dieses "
     "diesen diesem ist sind war waren bin bist seid sei sein gewesen wäre hat haben habe hast "
     "hatte hatten hätte wird werden wurde wurden worden würde würden kann können könnte muss "
     "müssen soll sollen sollte wenn weil alle andere anderen mehr sehr nur dann da",
     "ich mich mir mein meine meinen meiner du dich dir dein deine er ihn ihm seine seinen "
     "seinem seiner sie ihr ihre ihren ihrem ihrer ihnen es wir uns unser unsere euch euer man "
     "sich selbst nicht nichts nie kein keine keinen keiner nein ja aber auch noch schon doch "
     "denn also so sondern jedoch ob wie was wer wo wann warum welche welcher hier dort jetzt "
     "nun immer wieder mal ganz etwas alles viel viele jeder jede jedes durch gegen ohne unter "
     "vor zwischen seit bis ab während damit dabei dazu dafür davon sowie will gibt"},
    {"hindi", "hi",
     "का के की को में से पर ने तक और या एवं तथा कि यह वह ये वे इस उस इन उन एक है हैं था थे थी थीं हो होता "
     "होती होते होगा होने हुआ हुए हुई गया गए गई रहा रहे रही सकता सकते सकती लिए द्वारा साथ जो जिस जिसे "
     "अगर यदि क्योंकि सभी सब कुछ बहुत",
     "मैं मैंने मुझे मेरा मेरी मेरे हम हमें हमारा हमारे हमारी तुम आप आपको आपके वो उसे उसका उसकी उसके उसने उन्हें "
     "उन्होंने उनका उनकी उनके इसे इसका इसकी इसके अपना अपनी अपने नहीं न ना मत हाँ लेकिन मगर भी ही तो अब "
     "जब तब फिर यहाँ वहाँ क्या क्यों कैसे कौन कहाँ कोई किसी ऐसा ऐसे जैसे बाद पहले कर करना करने करता करते "
     "किया कहा दिया जा जाता वाले हूँ"},
    {"indonesian", "id",
     "yang dan atau di ke dari pada untuk dengan dalam oleh kepada bagi tentang sebagai ini "
     "itu tersebut sebuah seorang suatu para adalah ialah merupakan yaitu ada akan telah sudah "
     "sedang dapat bisa harus menjadi bahwa karena jika kalau agar sehingga maka semua setiap "
     "lain lebih paling sangat hanya secara",
     "saya aku kamu anda dia ia kami kita mereka nya sendiri tidak tak bukan belum jangan ya "
     "tetapi tapi namun juga pun saja masih lagi pula lalu kemudian saat ketika setelah "
     "sebelum sejak hingga sampai antara tanpa atas terhadap seperti serta apa siapa mengapa "
     "bagaimana mana kapan sini sana begitu banyak beberapa satu hal yg"},
    {"italian", "it",
     "il lo la i gli le l' un uno una un' di d' del dello della dei degli delle dell' a ad al "
     "allo alla ai agli alle all' da dal dalla dai dalle dall' in nel nello nella nei negli "
     "nelle nell' su sul sulla sui sulle sull' con per tra fra e ed o che cui questo questa "
     "questi queste quest' quello quella quelli quelle quell' è sono era erano essere stato "
     "stata stati sia sarà sei siamo ha hanno ho hai abbiamo aveva avere può deve se perché "
     "tutto tutti tutta tutte altro altri altre più molto solo",
     "io me mi tu te ti lui lei noi ci c' voi vi loro si sé ne li mio mia miei tuo tua suo sua "
     "suoi sue nostro nostra vostro non no sì mai niente nulla né ma però anche ancora già "
     "sempre poi ora qui così quindi invece come cosa chi dove quando quale quali quanto ogni "
     "qualche stesso proprio poco tanto meno senza contro dopo prima verso mentre fa fare "
     "fatto"},
    {"japanese", "ja",
     "の に は を が と で も へ や から まで より て た だ な し い る れ さ ら っ ん う ます "
     "まし です でし ある あり あっ いる いた する した して され れる られ なる なり なっ "
     "こと もの ため よう この その あの これ それ あれ という として について において による "
     "など ので",
     "私 僕 俺 あなた 彼 彼女 我々 自分 たち ない なく なか ま せん ず か ね よ けど でも "
     "しかし また そして ただ だけ もう まだ とても そう どう ここ そこ どこ 何 なぜ 誰 とき "
     "ば お ご たい てい った って では には とは"},
    {"portuguese", "pt",
     "o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos à às por "
     "pelo pela pelos pelas para pra com sobre e ou que este esta estes estas esse essa esses "
     "essas isto isso aquele aquela deste desta desse dessa neste nesta nesse nessa é são era "
     "eram foi foram ser sido será seria seja sou somos está estão estava estar estou tem têm "
     "tinha ter tenho temos há havia pode podem deve vai se porque todo toda todos todas outro "
     "outra outros outras mesmo mais muito só",
     "eu me mim tu te ti ele ela eles elas nós você vocês lhe lhes si meu minha meus minhas "
     "teu tua seu sua seus suas nosso nossa nossos nossas dele dela deles não sim nunca nada "
     "nem nenhum mas porém também ainda já sempre então assim aqui ali lá agora bem tão menos "
     "muitos muitas pouco como quando onde quem qual quais cada algum alguma alguns tudo sem "
     "entre até desde contra após depois antes durante pois apenas fazer faz"},
    {"russian", "ru",
     "и или в во на с со к ко по из у о об от до за для при про под над через что чтобы как "
     "это этот эта эти этого этой этом этих эту тот та то те того том тем быть был была было "
     "были будет будут есть бы если потому который которая которое которые которых которой "
     "весь вся все всех всего другой другие более очень только может можно также",
     "я меня мне мной мой моя мои ты тебя тебе твой он его ему им него нем она ее ей нее ней "
     "оно мы нас нам наш наша наши вы вас вам ваш они их них ним себя себе свой своя свои "
     "своей своих свою сам не нет ни никогда ничего да но а же ли ведь вот ну уже еще даже "
     "тоже так там тут здесь теперь сейчас тогда потом всегда когда где куда кто чем чего "
     "почему зачем какой такой такие без после перед между из-за один много надо просто однако "
     "поэтому хотя кто-то что-то"},
    {"spanish", "es",
     "el la los las lo un una unos unas de del a al en con por para sobre y e o u que este "
     "esta estos estas esto ese esa esos esas eso aquel es son era eran fue fueron ser sido "
     "será sería sea soy somos está están estaba estar estoy ha han he has hemos había haber "
     "hay tiene tienen tener puede pueden debe si porque todo toda todos todas otro otra otros "
     "otras mismo más muy solo sólo",
     "yo me mí mi mis tú te ti tu tus él ella ellos ellas nosotros nos vosotros os usted "
     "ustedes le les se su sus nuestro nuestra nuestros nuestras no sí nunca nada nadie ni "
     "ningún pero sino aunque también ya aún todavía siempre entonces así aquí allí ahora bien "
     "tan tanto menos mucho muchos muchas poco como cómo cuando cuándo donde dónde qué quien "
     "quién cual cuál cada algo algún algunos uno sin entre hasta desde hacia contra ante tras "
     "según durante después antes mientras pues además hace hacer va"},
    {"turkish", "tr",
     "ve veya ile bir bu şu o bunu bunun buna bunlar için gibi kadar göre olarak olan olduğu "
     "olduğunu oldu olur olmak olup ise idi ki de da ya hem eğer çünkü her tüm bütün bazı "
     "diğer daha en çok sadece üzere tarafından",
     "ben beni bana benim sen seni sana senin onu ona onun biz bizi bize bizim siz sizi size "
     "sizin onlar onların kendi değil yok var hiç hayır evet ama fakat ancak bile yani yine "
     "artık zaten şimdi sonra önce burada böyle öyle şöyle mi mı mu mü ne neden niye nasıl kim "
     "hangi nerede şey biri az karşı arasında içinde diye dedi eden etti"},
});

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
