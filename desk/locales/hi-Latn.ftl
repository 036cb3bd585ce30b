months = Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec
item-units = { $units } × { $name }
the-order = aapke order

## Offers

because-damaged = yeh toota ya kharab hai
because-wrong_item = galat item aaya tha
because-not_delivered = yeh aap tak nahi pahuncha
because-other = aap ise lautana chahte hain
offer-automatic = { $items } ke liye { $amount } ka refund ho sakta hai, kyunki { $reason }{ $cite }. Kar doon?
offer-review = { $items } ke liye { $amount } ka refund supervisor ki manzoori se ho sakta hai, kyunki { $reason }{ $cite }. Manzoori ke liye bhej doon?
left-out = Ismein { $item } shaamil nahi hai.
which-offer = Aap kis offer ki baat kar rahe hain? Kripya uska button dabaiye.

## A refund's status

refund-offered = Order { $order } par { $amount } ke refund ka offer khula hai{ $cite }. Aage badhaun?
refund-awaiting_approval = Order { $order } par aapke { $amount } ke refund ko supervisor ki manzoori ka intezaar hai{ $cite }.
refund-approved = Order { $order } par aapka { $amount } ka refund manzoor ho gaya hai, aur payment baaki hai{ $cite }.
refund-issued = Order { $order } par aapka { $amount } ka refund { $date } ko issue kar diya gaya{ $cite }.
refund-declined = Supervisor ne order { $order } par { $amount } ka refund manzoor nahi kiya{ $cite }.
refund-withdrawn = Order { $order } par { $amount } ka offer wapas le liya gaya hai, aur koi paisa nahi bheja gaya{ $cite }.
refund-failed = Order { $order } par aapke { $amount } ke refund ka payment nahi ho saka{ $cite }.
refund-note = Unka sandesh: “{ $note }”
offer-lapsed = Ise samay par accept nahi kiya gaya. Ab bhi chahiye to phir se kahiye.
order-changed = Offer ke baad order mein badlav hua hai.
no-refund = Aapke naam par koi refund darj nahi hai.
no-refund-on-order = Order { $order } par koi refund darj nahi hai{ $cite }.

## The UPI form

upi-ask = Aapne cash diya tha, isliye refund ke card par apni UPI id likhein, taaki hum paise bhej sakein.
upi-invalid = Yeh UPI id nahi hai. Woh name@bank jaisi hoti hai aur aapke UPI app mein dikhti hai.
upi-not-needed = Is refund ke liye ab UPI id ki zaroorat nahi hai.
ui-upi-id = Aapki UPI id
ui-upi-save = Save karein
ui-upi-given = Paise yahan bheje jayenge:

## Refusals

not-found = Yeh order aapke account mein nahi mila. Kripya number check kar lijiye.
no-orders = Mujhe yahan aapka koi order nahi dikh raha, par hamare colleague dekh sakte hain. Kya unse kahoon?
already-refunded = Order { $order } ka poora refund ho chuka hai: { $date } ko { $amount }{ $cite }.
item-refunded = { $item } ka refund ho chuka hai: { $date } ko { $amount }{ $cite }.
nothing-paid = Is order ka koi payment humein nahi mila, isliye refund karne ko kuch nahi hai{ $cite }.
not-due = Aapka order { $date } tak pahunchna hai{ $cite }.
window-closed = Yeh { $days } din pehle deliver hua tha, aur return ka { $window } din ka samay nikal chuka hai{ $cite }.
repair-offer = Hum warranty mein repair karwa sakte hain{ $cite }. Kya aap chahenge?

## Questions

ask-order = Aap kis order ki baat kar rahe hain?
ask-reason = Order { $order } mein kya dikkat hui{ $cite }?
ask-items = Yeh order { $order } ke kis item ke baare mein hai{ $cite }?
ask-units = Aapne { $units } × { $item } mangaye the{ $cite }. Kitno mein dikkat hai?
ask-amount = { $amount } tak ka refund ho sakta hai{ $cite }. Aap kitna chahte hain?

## Hand-overs

policy-says = Hamari policy mein likha hai: “{ $text }”{ $cite }
from-assistant = { $text } (aapke assistant ne bheja)
handed-over = Maine yeh hamare colleague ko bhej diya hai. Woh yahin jawab denge.
refer-order = Hamare colleague is order ko dekhenge{ $cite }.
refer-reason = Aise return ka faisla hamare colleague karte hain. Woh yahin jawab denge{ $cite }.
refer-amount = Hamare colleague rakam ka hisaab karke yahin jawab denge{ $cite }.
refer-repair = Maine hamare colleague se warranty repair karwane ko kaha hai. Woh yahin jawab denge.
desk-down = Abhi mujhse jawab nahi ban pa raha. Aapka message save hai, aur hamare colleague yahin jawab denge.
staff-joined = Hamari team se { $name } is chat mein jud gaye hain.
staff-left = Assistant is chat mein wapas aa gaya hai.
staff-closed = Hamari team ne yeh case band kar diya hai. Aap assistant se ab bhi kuch bhi pooch sakte hain.

## Orders

order-title = Order { $order }
order-status = Order { $order } ({ $items }): { $status }{ $cite }.
order-fact = { $items }. Payment { $paid }. { $status }.
order-tracking = Tracking number { $tracking } hai.
order-late = Ise { $date } tak pahunchna tha. Deri ke liye humein khed hai.
state-placed = Abhi bheja nahi gaya
state-dispatched = Raaste mein hai
state-dispatched-on = { $date } ko bheja gaya
state-delivered = Deliver ho gaya
state-delivered-on = { $date } ko deliver hua
state-cancelled = Cancel ho gaya
state-returned_to_sender = Courier ne humein lauta diya
detail-placed = Order kiya
detail-dispatched = Bheja gaya
detail-due = Pahunchne ki tareekh
detail-delivered = Deliver hua
detail-tracking = Tracking number
detail-payment = Payment
detail-refunded = Refund hua ya baaki
payment-paid = Prepaid
payment-cash = Cash on delivery
payment-unpaid = Payment nahi hua
payment-unknown = Pata nahi

## Other replies

greeting = Namaste! Main is dukaan ka assistant hoon. Order, refund ya hamari policies ke baare mein poochiye.
closing = Madad karke khushi hui. Kuch aur chahiye to phir likhiye.
dismissed = Theek hai. Kya kisi aur cheez mein madad chahiye?
off-topic = Main sirf is dukaan ke orders, refunds aur policies mein madad kar sakta hoon.
unanswered = Iska jawab hamari policies mein nahi mila. Kya ise team ke kisi vyakti ko bhej doon?
working-search = Hamari policies padhi ja rahi hain…

## Cards and buttons

reason-damaged = Toota ya kharab
reason-wrong_item = Galat item
reason-not_delivered = Nahi pahuncha
reason-other = Kuch aur
status-offered = Offer
status-awaiting_approval = Manzoori ka intezaar
status-approved = Manzoor
status-issued = Issue hua
status-withdrawn = Wapas liya
status-declined = Manzoor nahi hua
status-failed = Payment nahi hua
milestone-accepted = Accept kiya
button-accept = Haan, { $amount } refund karein
button-reject = Nahi, { $amount } refund na karein
button-order = Order { $order } · { $items } · { $status }
button-everything = Poora order
button-amount = { $amount } refund karein
button-refund = Refund maangein
button-repair = Haan, repair karwayein
button-person = Kisi vyakti se baat karein
button-dismiss = Nahi, shukriya
suggestions = Mera order kahan hai? | Return policy kya hai? | Delivery mein kitne din lagte hain? | Mera saman toota hua aaya
guest-suggestions = Aapki return policy kya hai? | Delivery mein kitna time lagta hai? | Warranty kitne time ki hai?

## Words that the desk reads in messages

words-yes = haan, han, haa, ha, haan ji, han ji, haanji, hanji, ji haan, ji han, haan kar do, han kar do, haan kardo, haan kar dijiye, haan please, kar do, kardo, kar dijiye
words-no = nahi, nahin, nhi, na, ji nahi, nahi chahiye, rehne do, nahi rehne do, mat karo, nahi ji
words-ok = theek hai, thik hai, ji, zaroor, bilkul
words-order = order, number, nambar
words-other-number = pin, pincode
words-month = tarikh, tareekh
words-unit = din, dino, ghante, hafte, mahine, saal, baar, minat
words-currency = rupaye, rupay, rupiya, rupaiye, rupya, rupye
words-asking = wapas, vapas, wapis, vapis, lauta, sirf, bas, keval, chahiye
words-back = wapas, vapas, wapis, vapis, lauta
words-only = sirf, bas, keval
words-price-before = keemat, kimat, daam
words-price-after = diye, diya, wala, wali, wale, kharch, barbaad
words-vague-sum = aadha, adha, aadhe, aadhi, sau, hazaar, hazar
words-one = ek
words-two = do
words-three = teen
words-all-units = dono, donon, sabhi, saare, sare
words-everything = sab, saara, sara, saare, sare, sabhi
words-full = poora, pura, poore, pure, poori, puri
words-not = bina, bajaye
words-and = aur, bhi, dono, mera, meri, mere
words-except = chhodkar, chodkar, alawa, alava, baaki, baki, theek, thik, sahi
words-praise = mast, badhiya, badiya, shandar, khush
words-turn = aur, lekin, par, magar
words-latest = naya, naye, nayi, abhi
words-earliest = purana, purane, purani
words-my = mera, meri, mere
words-generic = saman, samaan, saaman, maal, paisa, paise, paison, rakam, paas, pass, ghar, ko, se, saath, liye, poora, pura, poore, pure, saara, sara, saare, naya

## The chat page's own words

ui-yes = Haan
ui-no = Nahi
ui-person = Kisi vyakti se baat karein
ui-support = Support
ui-hello = Namaste
ui-how-help = Hum aapki kya madad kar sakte hain?
ui-about = Order, refund ya hamari policies ke baare mein Hindi ya English mein poochhiye.
ui-about-guest = Return, delivery ya hamari kisi bhi policy ke baare mein Hindi ya English mein poochhiye.
ui-recent-orders = Aapke recent orders
ui-suggestions = Aam sawaal
ui-menu = Baatcheet aur orders
ui-close = Band karein
ui-new-conversation = Nayi baatcheet
ui-conversations = Aapki baatcheet
ui-no-conversations = Aapki baatcheet yahan dikhegi.
ui-today = Aaj
ui-with-desk = Automated assistant
ui-waiting = Hamari team ka intezaar hai
ui-with-staff = hamari team se
ui-conversation = Baatcheet
ui-messages = Chat history
ui-assistant = Assistant
ui-working = Dekh rahe hain…
ui-helpful = Madad mili
ui-not-helpful = Madad nahi mili
ui-refund = Refund
ui-paid = Payment
ui-message = Message
ui-write = Message likhiye…
ui-reply = Customer ko jawab dein…
ui-send = Bhejein
ui-sending = Bheja ja raha hai…
ui-not-sent = Bheja nahi ja saka.
ui-too-fast = Thode samay mein bahut saare message aaye hain. Kuch second rukiye, phir koshish kijiye.
ui-retry = Phir koshish karein
ui-take-back = Wapas lein
ui-empty-message = Message khaali hai. Pehle kuch likhiye.
ui-long-message = Message bahut lamba hai: limit 8,000 characters ki hai. Ise chhota kijiye.
ui-reconnecting = Phir se jud rahe hain… Aapki baatcheet safe hai.
ui-reopen = Chat phir se kholein
ui-back = Chat par wapas
ui-cited = Jawab mein iska hawala diya gaya
ui-cited-then = Jawab ke samay yeh likha tha
ui-policy-changed = Us jawab ke baad yeh policy badal gayi hai.

## Signing in, and mail to customers

sign-in-first = Order dekhne se pehle mujhe confirm karna hoga ki woh aapka hai. Is chat mein upar “Sign in” dabaiye, phir dobara poochhiye.
mail-code-subject = { $shop } ke liye aapka sign-in code
mail-code = Yeh code { $minutes } minute ke andar { $shop } ki chat mein daaliye. Ise kisi aur ko mat bataiye. Agar aapne yeh nahi maanga, to is mail ko ignore kijiye.
mail-refund-subject = { $shop }: order { $order } par aapka refund
mail-reply-subject = { $shop }: hamari team ne jawab diya hai
mail-reply = Hamari team ne chat mein aapko jawab diya hai.
mail-way-back = Aage baat karne ke liye chat kholiye:
ui-sign-in = Sign in
ui-sign-out = Sign out
ui-sign-in-hint = Order ke baare mein poochhna hai?
ui-signed-in = Signed in
ui-switch-to = Is order par jaaiye:
ui-sign-in-title = Apne orders dekhne ke liye sign in kijiye
ui-email = Order mein diya e-mail address
ui-send-code = Mujhe code bhejiye
ui-code-sent = Agar is address se koi order hai, to us par code bheja ja raha hai:
ui-code = 6 digit ka code
ui-start-again = Naya code mangaiye
ui-code-wrong = Yeh code galat hai ya ab nahi chalta. Check kijiye, ya naya code mangaiye.
ui-not-an-address = Yeh e-mail address nahi hai.
ui-too-many-codes = Is address ke liye bahut saare code maange ja chuke hain. Baad mein try kijiye, ya chat mein kisi insaan se baat kijiye.
ui-no-email = Hamari team order wale phone par sign-in link bhi bhej sakti hai. Chat mein kisi insaan se baat kijiye.
ui-continue = Aage badhiye
ui-link-spent = Yeh link use ho chuka hai ya expire ho gaya hai. Humse naya link maangiye.
