//! A mail server and a webhook receiver on loopback.

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use std::sync::{Arc, Mutex, MutexGuard};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::Notify,
};

#[derive(Debug, Clone, Default)]
pub struct Mail {
    pub to: Vec<String>,
    pub headers: Vec<String>,
    /// Decoded if it came in base64, and otherwise as it came.
    pub text: String,
}

#[derive(Default)]
pub struct Received {
    pub mails: Vec<Mail>,
    /// Each call's `webhook-id`, also of those that were refused.
    pub calls: Vec<String>,
    /// The webhook's answer while both servers refuse.
    pub refusing: Option<StatusCode>,
}

#[derive(Clone)]
pub struct Post {
    pub smtp_port: u16,
    pub webhook_url: String,
    received: Arc<Mutex<Received>>,
    mail_came: Arc<Notify>,
}

impl Post {
    pub async fn start() -> Self {
        let (smtp, http) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let it = Self {
            smtp_port: smtp.local_addr().unwrap().port(),
            webhook_url: format!("http://{}/", http.local_addr().unwrap()),
            received: Arc::default(),
            mail_came: Arc::default(),
        };
        let (for_mail, for_calls) = (it.clone(), it.clone());
        tokio::spawn(async move {
            while let Ok((client, _)) = smtp.accept().await {
                _ = for_mail.take_mail(client).await;
            }
        });
        let receive = move |headers: HeaderMap| async move {
            let mut received = for_calls.received();
            received.calls.push(headers["webhook-id"].to_str().unwrap().to_owned());
            received.refusing.unwrap_or(StatusCode::NO_CONTENT)
        };
        tokio::spawn(axum::serve(http, Router::new().route("/", post(receive))).into_future());
        it
    }

    pub fn received(&self) -> MutexGuard<'_, Received> {
        self.received.lock().unwrap()
    }

    pub fn mails_to(&self, address: &str) -> Vec<Mail> {
        self.received().mails.iter().filter(|mail| mail.to == [address]).cloned().collect()
    }

    /// Waits for a mail, and takes it away.
    pub async fn next_mail(&self) -> Mail {
        let came = tokio::time::timeout(std::time::Duration::from_secs(120), self.mail_came.notified());
        came.await.expect("a mail");
        self.received().mails.pop().unwrap()
    }

    async fn take_mail(&self, client: TcpStream) -> std::io::Result<()> {
        let (reader, mut writer) = client.into_split();
        let (mut lines, mut mail) = (BufReader::new(reader).lines(), Mail::default());
        let greeting = if self.received().refusing.is_some() { "421 not now\r\n" } else { "220 ready\r\n" };
        writer.write_all(greeting.as_bytes()).await?;
        while let Some(command) = lines.next_line().await? {
            mail.to.extend(command.strip_prefix("RCPT TO:<").map(|rest| rest.trim_end_matches('>').to_owned()));
            if command == "DATA" {
                writer.write_all(b"354 go on\r\n").await?;
                while let Some(header) = lines.next_line().await?.filter(|line| !line.is_empty()) {
                    mail.headers.push(header);
                }
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    mail.text += line.strip_suffix('=').filter(|_| line.contains(' ')).unwrap_or(&line);
                }
                if mail.headers.iter().any(|header| header == "Content-Transfer-Encoding: base64") {
                    mail.text = String::from_utf8(BASE64_STANDARD.decode(&mail.text).unwrap()).unwrap();
                }
                self.received().mails.push(std::mem::take(&mut mail));
                self.mail_came.notify_one();
            }
            writer.write_all(b"250 ok\r\n").await?;
        }
        Ok(())
    }
}
