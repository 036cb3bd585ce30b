months = जनवरी, फ़रवरी, मार्च, अप्रैल, मई, जून, जुलाई, अगस्त, सितंबर, अक्टूबर, नवंबर, दिसंबर
item-units = { $units } × { $name }
the-order = आपके ऑर्डर

## Offers

because-damaged = यह टूटा या ख़राब है
because-wrong_item = ग़लत सामान आया था
because-not_delivered = यह आप तक नहीं पहुँचा
because-other = आपने इसे लौटाना चाहा है
offer-automatic = { $items } के लिए { $amount } का रिफ़ंड हो सकता है, क्योंकि { $reason }{ $cite }। कर दूँ?
offer-review = { $items } के लिए { $amount } का रिफ़ंड सुपरवाइज़र की मंज़ूरी से हो सकता है, क्योंकि { $reason }{ $cite }। मंज़ूरी के लिए भेज दूँ?
left-out = इसमें { $item } शामिल नहीं है।
which-offer = आप किस प्रस्ताव की बात कर रहे हैं? कृपया उसका बटन दबाएँ।

## A refund's status

refund-offered = ऑर्डर { $order } पर { $amount } के रिफ़ंड का प्रस्ताव खुला है{ $cite }। आगे बढ़ाऊँ?
refund-awaiting_approval = ऑर्डर { $order } पर आपके { $amount } के रिफ़ंड को सुपरवाइज़र की मंज़ूरी का इंतज़ार है{ $cite }।
refund-approved = ऑर्डर { $order } पर आपका { $amount } का रिफ़ंड मंज़ूर हो गया है और भुगतान बाक़ी है{ $cite }।
refund-issued = ऑर्डर { $order } पर आपका { $amount } का रिफ़ंड { $date } को जारी कर दिया गया{ $cite }।
refund-declined = सुपरवाइज़र ने ऑर्डर { $order } पर { $amount } का रिफ़ंड नामंज़ूर कर दिया{ $cite }।
refund-withdrawn = ऑर्डर { $order } पर { $amount } का प्रस्ताव वापस ले लिया गया है, और कोई पैसा नहीं भेजा गया{ $cite }।
refund-failed = ऑर्डर { $order } पर आपके { $amount } के रिफ़ंड का भुगतान नहीं हो सका{ $cite }।
refund-note = उनका संदेश: “{ $note }”
offer-lapsed = इसे समय पर स्वीकार नहीं किया गया। अब भी चाहिए तो कृपया फिर से कहें।
order-changed = प्रस्ताव के बाद ऑर्डर में बदलाव हुआ है।
no-refund = आपके नाम पर कोई रिफ़ंड दर्ज नहीं है।
no-refund-on-order = ऑर्डर { $order } पर कोई रिफ़ंड दर्ज नहीं है{ $cite }।

## The UPI form

upi-ask = आपने नकद भुगतान किया था, इसलिए रिफ़ंड के कार्ड पर अपनी UPI आईडी लिखें, ताकि हम पैसे भेज सकें।
upi-invalid = यह UPI आईडी नहीं है। वह name@bank जैसी होती है और आपके UPI ऐप में दिखती है।
upi-not-needed = इस रिफ़ंड के लिए अब UPI आईडी की ज़रूरत नहीं है।
ui-upi-id = आपकी UPI आईडी
ui-upi-save = सेव करें
ui-upi-given = पैसे यहाँ भेजे जाएँगे:

## Refusals

not-found = यह ऑर्डर आपके खाते में नहीं मिला। कृपया नंबर जाँच लें।
no-orders = मुझे यहाँ आपका कोई ऑर्डर नहीं दिख रहा, पर हमारे सहकर्मी देख सकते हैं। क्या उनसे कहूँ?
already-refunded = ऑर्डर { $order } का पूरा रिफ़ंड हो चुका है: { $date } को { $amount }{ $cite }।
item-refunded = { $item } का रिफ़ंड हो चुका है: { $date } को { $amount }{ $cite }।
nothing-paid = इस ऑर्डर का कोई भुगतान हमें नहीं मिला, इसलिए लौटाने को कुछ नहीं है{ $cite }।
not-due = आपका ऑर्डर { $date } तक पहुँचना है{ $cite }।
window-closed = यह { $days } दिन पहले पहुँचा था, और वापसी की { $window } दिन की अवधि निकल चुकी है{ $cite }।
repair-offer = हम वारंटी में मरम्मत करवा सकते हैं{ $cite }। क्या आप चाहेंगे?

## Questions

ask-order = आप किस ऑर्डर की बात कर रहे हैं?
ask-reason = ऑर्डर { $order } में क्या दिक़्क़त हुई{ $cite }?
ask-items = यह ऑर्डर { $order } के किस सामान के बारे में है{ $cite }?
ask-units = आपने { $units } × { $item } मँगाए थे{ $cite }। कितनों में दिक़्क़त है?
ask-amount = { $amount } तक का रिफ़ंड हो सकता है{ $cite }। आप कितना चाहते हैं?

## Hand-overs

policy-says = हमारी नीति में लिखा है: “{ $text }”{ $cite }
from-assistant = { $text } (आपके असिस्टेंट ने भेजा)
handed-over = मैंने यह हमारे सहकर्मी को भेज दिया है। वे यहीं जवाब देंगे।
refer-order = हमारे सहकर्मी इस ऑर्डर को देखेंगे{ $cite }।
refer-reason = ऐसी वापसी का फ़ैसला हमारे सहकर्मी करते हैं। वे यहीं जवाब देंगे{ $cite }।
refer-amount = हमारे सहकर्मी रक़म का हिसाब करके यहीं जवाब देंगे{ $cite }।
refer-repair = मैंने हमारे सहकर्मी से वारंटी में मरम्मत करवाने को कहा है। वे यहीं जवाब देंगे।
desk-down = अभी मुझसे जवाब नहीं बन पा रहा। आपका संदेश सुरक्षित है, और हमारे सहकर्मी यहीं जवाब देंगे।
staff-joined = हमारी टीम से { $name } इस चैट में जुड़ गए हैं।
staff-left = सहायक इस चैट में वापस आ गया है।
staff-closed = हमारी टीम ने यह मामला बंद कर दिया है। आप सहायक से अब भी कुछ भी पूछ सकते हैं।

## Orders

order-title = ऑर्डर { $order }
order-status = ऑर्डर { $order } ({ $items }): { $status }{ $cite }।
order-fact = { $items }। भुगतान { $paid }। { $status }।
order-tracking = ट्रैकिंग नंबर { $tracking } है।
order-late = इसे { $date } तक पहुँचना था। देरी के लिए हमें खेद है।
state-placed = अभी भेजा नहीं गया
state-dispatched = रास्ते में है
state-dispatched-on = { $date } को भेजा गया
state-delivered = पहुँच गया
state-delivered-on = { $date } को पहुँचा
state-cancelled = रद्द हो गया
state-returned_to_sender = कूरियर ने हमें लौटा दिया
detail-placed = ऑर्डर की तारीख़
detail-dispatched = भेजा गया
detail-due = पहुँचने की तारीख़
detail-delivered = पहुँचा
detail-tracking = ट्रैकिंग नंबर
detail-payment = भुगतान
detail-refunded = रिफ़ंड हुआ या बाक़ी
payment-paid = पहले से भुगतान
payment-cash = कैश ऑन डिलीवरी
payment-unpaid = भुगतान नहीं हुआ
payment-unknown = पता नहीं

## Other replies

greeting = नमस्ते! मैं इस दुकान का सहायक हूँ। ऑर्डर, रिफ़ंड या हमारी नीतियों के बारे में पूछिए।
closing = मदद करके ख़ुशी हुई। कुछ और चाहिए तो फिर लिखिए।
dismissed = ठीक है। क्या किसी और चीज़ में मदद चाहिए?
off-topic = मैं सिर्फ़ इस दुकान के ऑर्डर, रिफ़ंड और नीतियों में मदद कर सकता हूँ।
unanswered = इसका जवाब हमारी नीतियों में नहीं मिला। क्या इसे टीम के किसी व्यक्ति को भेज दूँ?
working-search = हमारी नीतियाँ पढ़ी जा रही हैं…

## Cards and buttons

reason-damaged = टूटा या ख़राब
reason-wrong_item = ग़लत सामान
reason-not_delivered = नहीं पहुँचा
reason-other = कुछ और
status-offered = प्रस्ताव
status-awaiting_approval = मंज़ूरी का इंतज़ार
status-approved = मंज़ूर
status-issued = जारी
status-withdrawn = वापस लिया
status-declined = नामंज़ूर
status-failed = भुगतान नहीं हुआ
milestone-accepted = स्वीकार
button-accept = हाँ, { $amount } रिफ़ंड करें
button-reject = नहीं, { $amount } रिफ़ंड न करें
button-order = ऑर्डर { $order } · { $items } · { $status }
button-everything = पूरा ऑर्डर
button-amount = { $amount } रिफ़ंड करें
button-refund = रिफ़ंड माँगें
button-repair = हाँ, मरम्मत करवाएँ
button-person = किसी व्यक्ति से बात करें
button-dismiss = नहीं, धन्यवाद
suggestions = मेरा ऑर्डर कहाँ है? | वापसी की नीति क्या है? | डिलीवरी में कितने दिन लगते हैं? | मेरा सामान टूटा हुआ आया
guest-suggestions = आपकी रिटर्न पॉलिसी क्या है? | डिलीवरी में कितना समय लगता है? | वारंटी कितने समय की है?

## Words that the desk reads in messages

words-yes = हाँ, हां, हा, जी हाँ, जी हां, हाँ जी, हां जी, हाँ कर दो, हां कर दो, हाँ कर दीजिए, हां कर दीजिए, कर दो, कर दीजिए
words-no = नहीं, नही, ना, जी नहीं, नहीं चाहिए, रहने दो, रहने दीजिए, नहीं रहने दो, मत करो, नहीं धन्यवाद
words-ok = ठीक है, जी, ओके, ज़रूर
words-order = ऑर्डर, आर्डर, ओर्डर, नंबर, नम्बर, संख्या
words-other-number = पिन, पिनकोड, कोड, फ़ोन, फोन, मोबाइल
words-month = जनवरी, फ़रवरी, फरवरी, मार्च, अप्रैल, मई, जून, जुलाई, अगस्त, सितंबर, अक्टूबर, नवंबर, दिसंबर, तारीख़, तारीख
words-unit = दिन, दिनों, घंटे, हफ़्ते, हफ्ते, महीने, साल, बार, मिनट
words-currency = रुपये, रुपए, रुपया, रूपये, रूपए, रु
words-asking = रिफ़ंड, रिफंड, वापस, लौटा, सिर्फ़, सिर्फ, केवल, बस, चाहिए
words-back = वापस, लौटा
words-only = सिर्फ़, सिर्फ, केवल, बस
words-price-before = क़ीमत, कीमत, दाम
words-price-after = दिए, दिये, वाला, वाली, वाले, ख़र्च, खर्च, चुकाए
words-vague-sum = आधा, आधे, आधी, आंशिक, सौ, हज़ार, हजार
words-one = एक
words-two = दो
words-three = तीन
words-all-units = दोनों, दोनो, सभी, सारे
words-everything = सब, सारा, सारे, सभी
words-full = पूरा, पूरे, पूरी
words-not = बिना, बजाय
words-and = और, भी, दोनों, मेरा, मेरी, मेरे
words-except = छोड़कर, अलावा, बाक़ी, बाकी, ठीक, सही
words-praise = बढ़िया, शानदार, मस्त, ख़ुश, खुश
words-turn = और, लेकिन, पर, मगर
words-latest = नया, नए, नये, हाल, ताज़ा
words-earliest = पुराना, पुराने, पुरानी
words-my = मेरा, मेरी, मेरे
words-generic = ऑर्डर, आर्डर, ओर्डर, पार्सल, पैकेट, सामान, प्रोडक्ट, पैसा, पैसे, पैसों, रक़म, रकम, रिफ़ंड, रिफंड, डिलीवरी, पास, घर, खाते, साथ, लिए, पूरा, पूरे, सारा, सारे, नया

## The chat page's own words

ui-yes = हाँ
ui-no = नहीं
ui-person = किसी व्यक्ति से बात करें
ui-support = सहायता
ui-hello = नमस्ते
ui-how-help = हम आपकी क्या मदद कर सकते हैं?
ui-about = ऑर्डर, रिफ़ंड या हमारी नीतियों के बारे में हिंदी या अंग्रेज़ी में पूछें।
ui-about-guest = रिटर्न, डिलीवरी या हमारी किसी भी नीति के बारे में हिंदी या अंग्रेज़ी में पूछें।
ui-recent-orders = आपके हाल के ऑर्डर
ui-suggestions = आम सवाल
ui-menu = बातचीत और ऑर्डर
ui-close = बंद करें
ui-new-conversation = नई बातचीत
ui-conversations = आपकी बातचीत
ui-no-conversations = आपकी बातचीत यहाँ दिखेगी।
ui-today = आज
ui-with-desk = स्वचालित सहायक
ui-waiting = हमारी टीम का इंतज़ार है
ui-with-staff = हमारी टीम से
ui-conversation = बातचीत
ui-messages = चैट का इतिहास
ui-assistant = सहायक
ui-working = देख रहे हैं…
ui-helpful = मदद मिली
ui-not-helpful = मदद नहीं मिली
ui-refund = रिफ़ंड
ui-paid = भुगतान
ui-message = संदेश
ui-write = संदेश लिखें…
ui-reply = ग्राहक को जवाब दें…
ui-send = भेजें
ui-sending = भेजा जा रहा है…
ui-not-sent = नहीं भेजा जा सका।
ui-too-fast = थोड़े समय में बहुत सारे संदेश आए हैं। कृपया कुछ सेकंड रुककर फिर कोशिश करें।
ui-retry = फिर कोशिश करें
ui-take-back = वापस लें
ui-empty-message = संदेश खाली है। कृपया पहले कुछ लिखें।
ui-long-message = संदेश बहुत लंबा है: सीमा 8,000 अक्षरों की है। कृपया इसे छोटा करें।
ui-reconnecting = फिर से जुड़ रहे हैं… आपकी बातचीत सुरक्षित है।
ui-reopen = चैट फिर से खोलें
ui-back = चैट पर लौटें
ui-cited = जवाब में इसका हवाला दिया गया
ui-cited-then = जवाब के समय यह लिखा था
ui-policy-changed = उस जवाब के बाद यह नीति बदल गई है।

## Signing in, and mail to customers

sign-in-first = ऑर्डर देखने से पहले मुझे पक्का करना होगा कि वह आपका है। कृपया इस चैट में ऊपर “साइन इन” दबाएँ, फिर दोबारा पूछें।
mail-code-subject = { $shop } के लिए आपका साइन-इन कोड
mail-code = यह कोड { $minutes } मिनट के अंदर { $shop } की चैट में डालें। इसे किसी और को न बताएँ। अगर आपने यह नहीं माँगा, तो इस मेल को अनदेखा करें।
mail-refund-subject = { $shop }: ऑर्डर { $order } पर आपका रिफ़ंड
mail-reply-subject = { $shop }: हमारी टीम ने जवाब दिया है
mail-reply = हमारी टीम ने चैट में आपको जवाब दिया है।
mail-way-back = आगे बात करने के लिए चैट खोलें:
ui-sign-in = साइन इन
ui-sign-out = साइन आउट
ui-sign-in-hint = ऑर्डर के बारे में पूछना है?
ui-signed-in = साइन इन हैं
ui-switch-to = इस ऑर्डर पर जाएँ:
ui-sign-in-title = अपने ऑर्डर देखने के लिए साइन इन करें
ui-email = ऑर्डर में दिया ई-मेल पता
ui-send-code = मुझे कोड भेजें
ui-code-sent = अगर इस पते से कोई ऑर्डर है, तो उस पर कोड भेजा जा रहा है:
ui-code = 6 अंकों का कोड
ui-start-again = नया कोड मँगाएँ
ui-code-wrong = यह कोड गलत है या अब नहीं चलता। इसे जाँचें, या नया कोड मँगाएँ।
ui-not-an-address = यह ई-मेल पता नहीं है।
ui-too-many-codes = इस पते के लिए बहुत सारे कोड माँगे जा चुके हैं। बाद में कोशिश करें, या चैट में किसी व्यक्ति से बात करें।
ui-no-email = हमारी टीम ऑर्डर वाले फ़ोन पर साइन-इन लिंक भी भेज सकती है। चैट में किसी व्यक्ति से बात करें।
ui-continue = आगे बढ़ें
ui-link-spent = यह लिंक इस्तेमाल हो चुका है या इसका समय निकल गया है। कृपया हमसे नया लिंक माँगें।
