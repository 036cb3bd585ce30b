-- With an index on the order alone, SQLite takes the one on the status, and reads every issued refund for each order.
DROP INDEX refunds_by_order;
CREATE INDEX refunds_by_order ON refunds (order_id, status);

-- Each offer sums the day's automatic refunds, which their cap keeps few however many staff approve.
CREATE INDEX automatic_refunds ON refunds (status, accepted_at, amount_minor, origin, reviewed_by)
    WHERE origin = 'offer' AND reviewed_by IS NULL;
