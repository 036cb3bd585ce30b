# Every sentence that the desk says from its records. To add a language, translate this file and name it by its tag.
# A message that a file leaves out is said in English. `$cite` becomes citation marks such as " [1][2]".

months = Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec
item-units = { $units } × { $name }
the-order = your order

## Offers

because-damaged = it is damaged or faulty
because-wrong_item = it was the wrong item
because-not_delivered = it was not delivered
because-other = you asked to return it
offer-automatic = I can refund { $amount } for { $items }, because { $reason }{ $cite }. Shall I?
offer-review = I can ask a supervisor to approve { $amount } for { $items }, because { $reason }{ $cite }. Shall I?
left-out = I have left out { $item }.
which-offer = Which offer do you mean? Please use its button.

## A refund's status

refund-offered = I have offered to refund { $amount } on order { $order }{ $cite }. Shall I go ahead?
refund-awaiting_approval = Your refund of { $amount } on order { $order } is waiting for a supervisor's approval{ $cite }.
refund-approved = Your refund of { $amount } on order { $order } is approved and waiting to be paid{ $cite }.
refund-issued = Your refund of { $amount } on order { $order } was issued on { $date }{ $cite }.
refund-declined = A supervisor declined the refund of { $amount } on order { $order }{ $cite }.
refund-withdrawn = The offer of { $amount } on order { $order } is withdrawn, and no money has moved{ $cite }.
refund-failed = The payment of your { $amount } refund on order { $order } failed{ $cite }.
refund-note = Their note: “{ $note }”
offer-lapsed = It was not accepted in time. Please ask again if you still want it.
order-changed = The order has changed since I made the offer.
no-refund = I have no refund on record for you.
no-refund-on-order = I have no refund on record for order { $order }{ $cite }.

## The UPI form

upi-ask = As you paid in cash, please enter your UPI id on the refund's card, so that we can send the money.
upi-invalid = That is not a UPI id. One looks like name@bank; your UPI app shows yours.
upi-not-needed = This refund is no longer waiting for a UPI id.
ui-upi-id = Your UPI id
ui-upi-save = Save
ui-upi-given = The money will go to

## Refusals

not-found = I can't find that order on your account. Please check the number.
no-orders = I can't see any orders for you here, but a colleague can look. Would you like that?
already-refunded = Order { $order } is already refunded in full: { $amount } on { $date }{ $cite }.
item-refunded = { $item } is already refunded: { $amount } on { $date }{ $cite }.
nothing-paid = We have no payment for this order, so there is nothing to refund{ $cite }.
not-due = Your order is due by { $date }{ $cite }.
window-closed = It was delivered { $days } days ago, past the { $window }-day return window{ $cite }.
repair-offer = We can offer a warranty repair{ $cite }. Would you like that?

## Questions

ask-order = Which order do you mean?
ask-reason = What went wrong with order { $order }{ $cite }?
ask-items = Which items of order { $order } is this about{ $cite }?
ask-units = You ordered { $units } × { $item }{ $cite }. How many is this about?
ask-amount = I can refund up to { $amount }{ $cite }. How much would you like?

## Hand-overs

policy-says = Our policy says: “{ $text }”{ $cite }
from-assistant = { $text } (sent by your assistant)
handed-over = I have passed this to a colleague, who will reply here.
refer-order = A colleague will look at this order{ $cite }.
refer-reason = A colleague decides on returns like this, and will reply here{ $cite }.
refer-amount = A colleague will work out the amount, and reply here{ $cite }.
refer-repair = I have asked a colleague to arrange the warranty repair. They will reply here.
desk-down = I can't work out an answer just now. Your message is saved, and a colleague will reply here.
staff-joined = { $name } from our team has joined the chat.
staff-left = The assistant is back in this chat.
staff-closed = Our team has closed this case. You can still ask the assistant anything.

## Orders

order-title = Order { $order }
order-status = Order { $order } ({ $items }): { $status }{ $cite }.
order-fact = { $items }. Paid { $paid }. { $status }.
order-tracking = The tracking number is { $tracking }.
order-late = It was due by { $date }, so it is late. I am sorry.
state-placed = Not dispatched yet
state-dispatched = On its way
state-dispatched-on = Dispatched on { $date }
state-delivered = Delivered
state-delivered-on = Delivered on { $date }
state-cancelled = Cancelled
state-returned_to_sender = Returned to us by the courier
detail-placed = Ordered
detail-dispatched = Dispatched
detail-due = Due by
detail-delivered = Delivered
detail-tracking = Tracking number
detail-payment = Payment
detail-refunded = Refunded or pending
payment-paid = Prepaid
payment-cash = Cash on delivery
payment-unpaid = Not paid
payment-unknown = Not known

## Other replies

greeting = Hello! I am the shop's assistant. I can help with an order, a refund or a question about our policies.
closing = Happy to help. Write again if you need anything else.
dismissed = All right. Is there anything else I can help with?
off-topic = I can only help with this shop's orders, refunds and policies.
unanswered = I can't find that in our policies. Would you like me to pass it to a person?
working-search = Reading our policies…

## Cards and buttons

reason-damaged = Damaged or faulty
reason-wrong_item = Wrong item
reason-not_delivered = Not delivered
reason-other = Something else
status-offered = Offered
status-awaiting_approval = Awaiting approval
status-approved = Approved
status-issued = Issued
status-withdrawn = Withdrawn
status-declined = Declined
status-failed = Payment failed
milestone-accepted = Accepted
button-accept = Yes, refund { $amount }
button-reject = No, do not refund { $amount }
button-order = Order { $order } · { $items } · { $status }
button-everything = The whole order
button-amount = Refund { $amount }
button-refund = Ask for a refund
button-repair = Yes, arrange a repair
button-person = Talk to a person
button-dismiss = No, thanks
suggestions = Where is my order? | What is your return policy? | How long does delivery take? | My item arrived damaged
guest-suggestions = What is your return policy? | How long does delivery take? | How long is the warranty?

## Words that the desk reads in messages. All languages' lists apply to every message.

# A whole message that answers an offer.
words-yes = yes, y, yes please, yes pls, yes plz, yeah, yep, yup, yes do it, yes go ahead, go ahead, please go ahead, please do, do it, confirm, i confirm, accept, i accept, yes thanks, yes thank you, yes refund it, yes please do, yes please go ahead
words-no = no, n, nope, dont, no don't, no dont, no thanks, no thank you, not now, don't, do not, never mind, nevermind, no need, leave it, no leave it, forget it
# A yes only straight after the question.
words-ok = ok, okay, sure, alright, all right, ok go ahead, ok please, proceed
# Before an order number.
words-order = order, orders, ordr, oder, odr, ord, no, number, num, id, purchase, ref
# Before a number that is neither an order nor a sum, and after one.
words-other-number = pin, pincode, zip, code, phone, mobile, call, model, size
words-month = january, february, march, april, may, june, july, august, september, october, november, december, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec
words-unit = day, days, hour, hours, week, weeks, month, months, year, years, times, ml, g, gm, kg, cm, mm, inch, w, watt, mah, gb, am, pm, st, nd, rd, th, minute, minutes, min, mins, hr, hrs, second, seconds, uses, washes, pages, pieces, pcs
words-currency = rs, inr, rupee, rupees, dollar, dollars, euro, euros, bucks
# Beside a sum that is asked for.
words-asking = refund, refunded, back, only, just, want, give
words-back = back, refunded
words-only = only, just
# Before a sum that is the price, not the request, and after one.
words-price-before = paid, pay, spent, cost, costs, costing, worth, priced, price, bought, charged, wasted
words-price-after = wasted, worth, coupon, voucher, discount, off, shipping, delivery, fee, cashback
# A sum that is not given in figures.
words-vague-sum = half, partial, partially, partly, percent, hundred, thousand
words-one = one, 1, single
words-two = two, 2
words-three = three, 3
words-all-units = both, all
words-everything = everything, whole, entire, all
words-full = full, fully, complete, total
words-not = not, without, excluding
words-and = and, the, my, also, both, plus, a
# The message names an item that it does not complain of.
words-except = except, rest, other, others, fine, ok, okay, good, great, perfect, love, keep, keeping, besides, apart
# The message is pleased with something.
words-praise = fine, good, great, perfect, lovely, love, excellent, glad, happy
# These start a new clause.
words-turn = and, but, while, though
words-latest = latest, recent, newest, new, newer, last
words-earliest = old, older, oldest, earlier, previous
words-my = my
# These name no product.
words-generic = order, orders, parcel, package, item, items, product, products, thing, things, stuff, purchase, delivery, shipment, box, goods, refund, return, money, amount, payment, cash, account, card, full, whole, entire, all, every, last, latest, recent, new, first, own, the, and, for, with, you, your, this, that, not, address, house, home, door, mistake, mind, request, complaint, time, life, wife, husband, mother, mom, father, dad, son, daughter, sister, brother, friend

## The chat page's own words

ui-yes = Yes
ui-no = No
ui-person = Talk to a person
ui-support = Support
ui-hello = Hello
ui-how-help = How can we help?
ui-about = Ask about an order, a refund or our policies, in English, Hindi or Hinglish.
ui-about-guest = Ask about returns, delivery or any of our policies, in English, Hindi or Hinglish.
ui-recent-orders = Your recent orders
ui-suggestions = Common questions
ui-menu = Conversations and orders
ui-close = Close
ui-new-conversation = New conversation
ui-conversations = Conversations
ui-no-conversations = Your conversations will be listed here.
ui-today = Today
ui-with-desk = Automated assistant
ui-waiting = Waiting for our team
ui-with-staff = from our team
ui-conversation = Conversation
ui-messages = Chat history
ui-assistant = Assistant
ui-working = Working on it…
ui-helpful = Helpful
ui-not-helpful = Not helpful
ui-refund = Refund
ui-paid = Paid
ui-message = Message
ui-write = Write a message…
ui-reply = Reply to the customer…
ui-send = Send
ui-sending = Sending…
ui-not-sent = Not sent.
ui-too-fast = That was a lot in a short time. Please wait a few seconds, then try again.
ui-retry = Try again
ui-take-back = Take back
ui-empty-message = The message is empty. Please type something first.
ui-long-message = The message is too long: the limit is 8,000 characters. Please shorten it.
ui-reconnecting = Reconnecting… Nothing is lost.
ui-reopen = Open the chat again
ui-back = Back to the chat
ui-cited = Cited in the reply
ui-cited-then = Cited in the reply, as it read then
ui-policy-changed = This policy has changed since that reply.

## Signing in, and mail to customers

sign-in-first = I can look at an order once I know that it is yours. Please use “Sign in” at the top of this chat, then ask me again.
mail-code-subject = Your sign-in code for { $shop }
mail-code = Type this code into the { $shop } chat within { $minutes } minutes. Give it to nobody else. If you did not ask for it, ignore this mail.
mail-refund-subject = { $shop }: your refund on order { $order }
mail-reply-subject = { $shop }: our team has replied
mail-reply = Our team has replied to you in the chat.
mail-way-back = To go on, open the chat:
ui-sign-in = Sign in
ui-sign-out = Sign out
ui-sign-in-hint = Asking about an order?
ui-signed-in = Signed in
ui-switch-to = Switch to order
ui-sign-in-title = Sign in to see your orders
ui-email = E-mail address on your order
ui-send-code = Send me a code
ui-code-sent = If we have an order with this address, a code is on its way to it:
ui-code = 6-digit code
ui-start-again = Get a new code
ui-code-wrong = That code is wrong or no longer works. Check it, or get a new one.
ui-not-an-address = That is not an e-mail address.
ui-too-many-codes = Too many codes were asked for this address. Try later, or ask for a person in the chat.
ui-no-email = Our team can also send a sign-in link to the phone on your order. Ask for a person in the chat.
ui-continue = Continue
ui-link-spent = This link has been used or has run out. Please ask us for a new one.
